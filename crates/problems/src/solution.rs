//! A problem's champion, apart from its run.

use std::sync::Arc;

use base::{Result, settings, under};
use genomes::{Kind, Model, PlayerFile};

use crate::encoding::{Encoding, GAME};

/// A model, with what turns a case into its inputs.
pub struct Answerer {
    pub encoding: Encoding,
    pub model: Arc<dyn Model>,
}

impl Answerer {
    pub fn load(file: PlayerFile, kinds: &[Kind]) -> Result<Self> {
        let encoding: Encoding =
            settings::decode(file.fitting.clone().unwrap_or_default()).map_err(under(GAME))?;
        encoding.check().map_err(under(GAME))?;
        let (model, _) = file.load_model(kinds, &encoding.description())?;
        Ok(Self { encoding, model })
    }

    /// Its answer as a formula in the names of the inputs, or where it is not that simple as its genome.
    pub fn text(&self) -> String {
        let description = self.encoding.description();
        let Some(formula) = self.model.formula(&description) else {
            let inputs: Vec<String> = self
                .encoding
                .names()
                .iter()
                .zip(1..)
                .map(|(name, number)| format!("{number} {name}"))
                .collect();
            return format!(
                "The answer is the result of this, on the inputs {}.\n{}",
                inputs.join(", "),
                self.model.describe(&description)
            );
        };
        let is_tree = self.model.kind() == genomes::trees::KIND.name;
        format!(
            "answer = {formula}\n{}",
            if is_tree { "x / 0 is 1, and a test in [ ] is 1 or 0.\n" } else { "" }
        )
    }
}
