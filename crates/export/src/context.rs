//! What a model's writer works with: the file so far, the game, and the inputs that have variables already.

use std::collections::HashMap;

use base::{Result, refuse};
use games::{Description, Phase};
use genomes::perspective::LEAD_BANDS_A_SIDE;

use crate::code::Code;
use crate::formulas;
use crate::language::Type;

/// The function that a model's value is being written into.
///
/// Its statements may read the list `view` and the int `turn`, which says how many seats after the viewer the seat
/// to move sits.
pub struct Export<'a> {
    pub code: Code,
    pub game: &'a Description,
    /// Whether the seat that makes the last move wins, in a game where that is all that counts.
    pub last_mover_wins: bool,
    /// The variables that hold features already, by the feature's index.
    pub features: HashMap<usize, String>,
    /// The variable that holds the reading of the game's [`Phase`], once one does.
    pub clock: Option<String>,
    /// How many of the first cells of a view that reads.
    pub clocked: usize,
    /// For a model that is shown a view of each move, the table of their sources. The int `first` is where its own begin.
    pub sources: Option<String>,
    /// If the function is lent the list `memory` from call to call, how many ints of it each `viewer` needs.
    pub kept: Option<usize>,
}

impl<'a> Export<'a> {
    pub fn new(code: Code, game: &'a Description) -> Self {
        let clocked = game.cells.len();
        Self {
            code,
            game,
            last_mover_wins: false,
            features: HashMap::new(),
            clock: None,
            clocked,
            sources: None,
            kept: None,
        }
    }

    /// The arguments for this many ints in which a model keeps its last position: where they begin, and their list.
    pub(crate) fn memory(&mut self, length: usize) -> String {
        if let Some(kept) = &mut self.kept {
            *kept = length;
            return format!("viewer * {length}, memory");
        }
        self.code.ints("memory", length);
        format!("0, {}", self.code.language.lend_mutably("memory"))
    }

    /// An int expression for the cell of `view` that a model is shown at a place.
    pub(crate) fn source_of(&self, place: usize) -> String {
        let turned = |sources: &String| self.code.language.at(sources, &format!("first + {place}"));
        self.sources.as_ref().map_or(place.to_string(), turned)
    }

    /// A real variable that holds a feature.
    pub(crate) fn feature(&mut self, index: usize) -> Result<String> {
        if let Some(variable) = self.features.get(&index) {
            return Ok(variable.clone());
        }
        let feature = &self.game.features[index];
        let Some(formula) = &feature.formula else {
            refuse!(
                "the feature `{}` has no formula over the cells, so only the rules can work it out. Breed without \
                 it, or use the genome `ntuple`",
                feature.name
            );
        };
        let view = self.code.language.lend("view");
        let value = formulas::expression(&mut self.code, formula, self.game.cells.len(), &view)?;
        let variable = self.code.fresh(&feature.name);
        let variable = self.code.term(&variable, &value);
        self.features.insert(index, variable.clone());
        Ok(variable)
    }

    /// Declares an int that holds the band of the viewer's lead, and returns its name.
    pub(crate) fn lead_band(&mut self, range: f64) -> String {
        let code = &mut self.code;
        let language = code.language;
        let side = LEAD_BANDS_A_SIDE as f64;
        let signed = language.choose("viewer == seat", "lead", "-lead");
        code.set("bands", Type::Real, &format!("{signed} * {side:?} / {}", language.real(range)));
        code.when(&format!("bands > {side:?}"), &format!("bands = {side:?}"));
        code.when(&format!("bands < -{side:?}"), &format!("bands = -{side:?}"));
        code.set("band", Type::Int, &language.to_int(&format!("bands + {:?}", side + 0.5)))
    }

    /// An int expression for how far the game has got, out of `phase.span.abs()`.
    pub(crate) fn elapsed(&mut self, phase: &Phase) -> String {
        let reading = self.clock.get_or_insert_with(|| write_reading(&mut self.code, self.clocked, phase));
        format!("({reading} - ({})) * ({})", phase.first, phase.span.signum())
    }

    /// An int expression that is 1 if the reading of the clock is odd, and 0 if it is even.
    pub(crate) fn parity(&mut self, phase: &Phase) -> String {
        let reading = self.clock.get_or_insert_with(|| write_reading(&mut self.code, self.clocked, phase));
        format!("({reading} % 2)")
    }

    /// An int that says which of `phases` equal parts of the game the position is in. Any variable for it has `name`.
    pub(crate) fn phase_index(&mut self, name: &str, phase: &Phase, phases: usize) -> String {
        if phases == 1 || phase.span == 0 {
            return "0".to_owned();
        }
        let elapsed = self.elapsed(phase);
        let code = &mut self.code;
        let index = code.language.quotient(&format!("{name} * {phases}"), &phase.span.abs().to_string());
        let last = phases - 1;
        code.set(name, Type::Int, &elapsed);
        code.when(&format!("{name} < 0"), &format!("{name} = 0"));
        code.line(&format!("{name} = {index}"));
        code.when(&format!("{name} > {last}"), &format!("{name} = {last}"));
        name.to_owned()
    }
}

/// Declares a variable that holds what [`Phase::read`] gives, and returns its name.
fn write_reading(code: &mut Code, cells: usize, phase: &Phase) -> String {
    let language = code.language;
    if phase.cells.is_empty() {
        code.set("reading", Type::Int, "0");
        code.count("place", 0, cells);
        code.when(&format!("{} != 0", language.at("view", "place")), "reading += 1");
        code.close();
    } else {
        let counts: Vec<String> =
            phase.cells.iter().map(|cell| language.at("view", &cell.to_string())).collect();
        code.set("reading", Type::Int, &counts.join(" + "));
    }
    "reading".to_owned()
}
