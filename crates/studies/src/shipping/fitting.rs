//! Sizes a recipe's genome before training, so that its champion's bot will fit a limit.

use base::text::{counted, grouped};
use base::{Result, Stream, refuse};
use export::{Language, Request, Rounded};
use runs::{RecipeSource, Registry};
use serde_json::Value;

use super::size::most_bytes;

const FLAG: &str = "--max-bytes";
/// What a weight takes at most, with its share of the statements around its row.
const BYTES_A_WEIGHT: f64 = export::CHARACTERS_A_WEIGHT + 0.03;
/// What training may add besides weights: the code for phases, longer numbers in the self-test, and a prefix,
const ROOM_TO_GROW: usize = 1500;
/// the cells of one placing of a tuple with its share of that tuple's shape,
const BYTES_A_LOOKUP: usize = 14;
/// a hidden unit's bias and its weight to the output,
const BYTES_A_UNIT: usize = 14;
/// and a large shape of a pattern policy.
const BYTES_A_LARGE_SHAPE: usize = 20;
const FEWEST_UNITS: usize = 2;
/// Look-ups get at most this part of the room.
const SHARE_FOR_LOOKUPS: usize = 5;

/// A recipe whose champion will fit, and a sentence on its size.
pub struct Fit {
    pub source: RecipeSource,
    pub note: String,
}

/// A fit, or the least limit at which there would be one.
type Attempt = std::result::Result<Fit, usize>;

/// What a recipe's first player takes as a bot.
struct Measure {
    source: RecipeSource,
    /// The recipe's `[genome]`, with every default.
    genome: Value,
    /// The most bytes in any of the languages, besides the text of the weights.
    other_bytes: usize,
    weights: usize,
    /// The most that this text can come to.
    weight_bytes: usize,
    lookups: usize,
}

pub fn fit(
    registry: &Registry,
    source: &RecipeSource,
    max_bytes: usize,
    languages: &[Language],
) -> Result<Fit> {
    let measure = &|source| Measure::of(registry, source, languages);
    let first = measure(source.clone())?;
    let attempt = match first.genome["kind"].as_str().unwrap_or_default() {
        "ntuple" if first.genome["evolution"].is_object() => first.limit_evolution(measure, max_bytes)?,
        // Fixed tables cannot be made smaller, but a network can take their place.
        "ntuple" => first.keep(0, max_bytes).or_else(|least| {
            match measure(changed(source, "genome.kind", "network")) {
                Ok(network) => network.limit_units(max_bytes).map_err(|other| other.min(least)),
                Err(_) => Err(least),
            }
        }),
        "network" => first.limit_units(max_bytes),
        "patterns" => first.keep(BYTES_A_LARGE_SHAPE * first.number("/large_shapes"), max_bytes),
        "weights" | "bits" => first.keep(0, max_bytes),
        kind => refuse!(
            "{FLAG}: the size of a genome of kind `{kind}` is not known until it is bred; use `ntuple`, `network` or `weights`"
        ),
    };
    attempt.or_else(|least| {
        refuse!(
            "{FLAG}: no bot for this recipe fits in {}, since its search, its tests and its smallest player take more. \
             The least that would do is {FLAG} {least}",
            counted(max_bytes as u64, "byte")
        )
    })
}

fn changed(source: &RecipeSource, key: &str, value: impl Into<Value>) -> RecipeSource {
    let mut source = source.clone();
    source.change(key, value.into(), FLAG.to_owned());
    source
}

fn bytes_of(weights: usize) -> usize {
    (BYTES_A_WEIGHT * weights as f64).ceil() as usize
}

impl Measure {
    fn of(registry: &Registry, source: RecipeSource, languages: &[Language]) -> Result<Self> {
        let setup = source.setup(registry)?;
        let Some(objective) = setup.game() else { refuse!("{FLAG} sizes a bot, and so needs a game") };
        let representation = &setup.config.representation;
        let genes = representation
            .start()
            .cloned()
            .unwrap_or_else(|| representation.random(&mut Stream::new(0).rng()));
        let exact = Rounded::exact(&representation.express(&genes));
        let smallest = exact.within(0, objective.game.description());
        let mut other_bytes = 0;
        for &language in languages {
            let request = Request { language, prefix: "", tests: export::USUAL_TESTS };
            let bytes =
                most_bytes(&*objective.game, &smallest.model, &request).map_err(|error| error.at(FLAG))?;
            other_bytes = other_bytes.max(bytes - smallest.characters + ROOM_TO_GROW);
        }
        let tables: Option<&genomes::ntuple::Network> = (&*exact.model as &dyn std::any::Any).downcast_ref();
        Ok(Self {
            source,
            genome: setup.recipe.genome.clone(),
            other_bytes,
            weights: exact.weights,
            weight_bytes: bytes_of(exact.weights).max(exact.usual_characters()),
            lookups: tables.map_or(0, |tables| tables.shape().plan.images().count()),
        })
    }

    fn number(&self, pointer: &str) -> usize {
        self.genome.pointer(pointer).and_then(Value::as_u64).map_or(usize::MAX, |number| number as usize)
    }

    /// The recipe as it is, whose bot may grow by so many bytes.
    fn keep(&self, growth: usize, max_bytes: usize) -> Attempt {
        let bytes = self.other_bytes + self.weight_bytes + growth;
        let note = format!("Its bot will take at most {}.", counted(bytes as u64, "byte"));
        if bytes <= max_bytes { Ok(Fit { source: self.source.clone(), note }) } else { Err(bytes) }
    }

    fn limit_units(&self, max_bytes: usize) -> Attempt {
        let usual = self.number("/hidden");
        let a_unit = bytes_of(self.weights / usual) + BYTES_A_UNIT;
        let hidden = (max_bytes.saturating_sub(self.other_bytes) / a_unit).min(usual);
        if hidden < FEWEST_UNITS.min(usual) {
            return Err(self.other_bytes + FEWEST_UNITS.min(usual) * a_unit);
        }
        let bytes = counted((self.other_bytes + hidden * a_unit) as u64, "byte");
        let note = format!(
            "Its bot will take at most {bytes}, as a network with {}.",
            counted(hidden as u64, "hidden unit")
        );
        Ok(Fit { source: changed(&self.source, "genome.hidden", hidden), note })
    }

    fn limit_evolution(
        &self,
        measure: &dyn Fn(RecipeSource) -> Result<Self>,
        max_bytes: usize,
    ) -> Result<Attempt> {
        const MAX_WEIGHTS: &str = "genome.evolution.max_weights";
        // The usual first tuples stay if they leave evolution half of the room. Otherwise it begins from single cells.
        let stays = 2 * self.weight_bytes + self.other_bytes <= max_bytes;
        let tuples = if stays { self.genome["tuples"].clone() } else { vec!["cells"].into() };
        let first = match self.genome["tuples"] == tuples {
            true => self,
            false => &measure(changed(&self.source, "genome.tuples", tuples.clone()))?,
        };
        let least = first.other_bytes + first.weight_bytes;
        let Some(spare) = max_bytes.checked_sub(least) else { return Ok(Err(least)) };
        let usual_lookups = self.number("/evolution/max_lookups");
        let lookups = usual_lookups.min(first.lookups + spare / SHARE_FOR_LOOKUPS / BYTES_A_LOOKUP);
        let room = spare - lookups.saturating_sub(first.lookups) * BYTES_A_LOOKUP;
        let weights = (first.weights + (room as f64 / BYTES_A_WEIGHT) as usize)
            .min(self.number("/evolution/max_weights"))
            .min(genomes::ntuple::MAX_WEIGHTS);
        let mut source = changed(&self.source, "genome.tuples", tuples);
        source = changed(&changed(&source, MAX_WEIGHTS, weights), "genome.evolution.max_lookups", lookups);
        let note = format!(
            "Its bot will take at most {} bytes, with up to {} and {}.",
            grouped(max_bytes as u64),
            counted(weights as u64, "weight"),
            counted(lookups as u64, "look-up")
        );
        Ok(Ok(Fit { source, note }))
    }
}
