//! The classic operators: copying a box of one parent's code into the other's, and refilling a box at random.

use base::{Result, Rng, refuse};
use funge::{Bounds, Cell};

use super::code::{Code, MAX_SIDE};
use super::settings::Settings;
use super::variation::Variation;

/// Every instruction that does more than reflect.
const CLASSIC: &str = "0123456789abcdef+-*/%!`:\\$n><^v?_|[]wrxz#;jk@q\"'sgp{}utyhlmMT";
/// The instructions that the `lean` alphabet leaves out.
const NOT_LEAN: &str = "jknpqrstuxyz{};@\"'";

pub struct Boxes {
    settings: Settings,
    alphabet: Vec<u8>,
    /// The longest side that code may grow to.
    max_side: usize,
}

/// The instructions that the setting `alphabet` stands for.
fn alphabet(name: &str, dimensions: usize, has_nearest_moves: bool) -> Result<Vec<u8>> {
    // `h`, `l` and `m` move along the third axis.
    let classic = CLASSIC
        .chars()
        .filter(|&instruction| dimensions > 2 || !"hlm".contains(instruction))
        .chain(has_nearest_moves.then_some('N'));
    let instructions: String = match name.to_lowercase().as_str() {
        "classic" => classic.collect(),
        "lean" => {
            classic.filter(|&instruction| !NOT_LEAN.contains(instruction)).chain("MM??".chars()).collect()
        }
        _ => name.to_owned(),
    };
    if instructions.is_empty() || !instructions.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        refuse!("write `classic`, `lean`, or instructions in printable ASCII");
    }
    Ok(instructions.into_bytes())
}

impl Boxes {
    pub fn new(settings: &Settings, max_side: usize) -> Result<Self> {
        let alphabet = alphabet(&settings.alphabet, settings.dimensions, settings.rules.nearest_moves)
            .map_err(|error| error.under("alphabet"))?;
        Ok(Self { settings: settings.clone(), alphabet, max_side })
    }

    /// A random instruction with the chance `fill`, and otherwise a space.
    fn instruction(&self, fill: f64, rng: &mut Rng) -> u8 {
        if rng.chance(fill) { *rng.pick(&self.alphabet) } else { b' ' }
    }

    /// A box within a cube of this side, with no edge over `longest`.
    fn random_box(&self, side: usize, longest: usize, rng: &mut Rng) -> Bounds {
        let mut bounds = Bounds::default();
        for axis in 0..self.settings.dimensions {
            let length = rng.between(1, side.min(longest));
            let first = rng.between(0, side - length);
            bounds.least[axis] = first as Cell;
            bounds.greatest[axis] = (first + length - 1) as Cell;
        }
        bounds
    }
}

fn overwrite(code: &mut Code, area: Bounds, mut byte: impl FnMut(funge::Vector) -> u8) {
    for at in area.positions() {
        if let Some(index) = code.index(at) {
            code.bytes[index] = byte(at);
        }
    }
}

impl Variation for Boxes {
    fn random(&self, rng: &mut Rng) -> Code {
        let Settings { dimensions, side, fill, .. } = self.settings;
        Code::from_fn(dimensions, side, |_| self.instruction(fill, rng))
    }

    fn cross(&self, mut child: Code, donor: &Code, rng: &mut Rng) -> Code {
        let area = self.random_box(child.side.min(donor.side), MAX_SIDE, rng);
        overwrite(&mut child, area, |at| donor.get(at).unwrap_or(b' '));
        child
    }

    fn mutate(&self, mut code: Code, rng: &mut Rng) -> Code {
        let Settings { resize, mutation_fill, mutation_side, .. } = self.settings;
        let draw = rng.unit();
        let side = if draw < resize {
            (code.side + 1).min(self.max_side)
        } else if draw < 2.0 * resize {
            (code.side - 1).max(1)
        } else {
            code.side
        };
        if side != code.side {
            code = Code::from_fn(code.dimensions, side, |at| {
                code.get(at).unwrap_or_else(|| self.instruction(mutation_fill, rng))
            });
        }
        let area = self.random_box(side, mutation_side, rng);
        overwrite(&mut code, area, |_| self.instruction(mutation_fill, rng));
        code
    }

    fn admits(&self, code: &Code) -> bool {
        code.side <= self.max_side
    }

    fn size(&self, code: &Code) -> usize {
        code.bytes.len()
    }
}
