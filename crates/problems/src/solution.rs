//! A problem's champion, apart from its run.

use std::sync::Arc;

use base::{Result, settings, under};
use genomes::{Kind, Model, PlayerFile};

use crate::encoding::{Encoding, Form, GAME, Output};
use crate::formula;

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
        if self.encoding.form == Form::Scaled {
            return format!("answer = {}\n", formula::weighted_sum(&self.encoding, &self.model));
        }
        if let Some(listing) = genomes::registers::answer_listing(&*self.model, &description) {
            return format!(
                "The answer is alpha's Float after these atoms. All registers begin with zeros.\n\n{listing}"
            );
        }
        let Some(formula) = self.model.formula(&description) else {
            let result = match self.encoding.output {
                Output::PLAIN => "the result".to_owned(),
                Output { centre, unit } => format!("{centre} plus {unit} times the result"),
            };
            let inputs = base::text::listed(&self.encoding.names());
            return format!(
                "The answer is {result} of this, on {inputs}.\n{}",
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
