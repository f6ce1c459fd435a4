//! A critter's code: a hypercube of bytes.

use base::{Result, refuse, within};
use funge::{Bounds, Cell, MOST_DIMENSIONS, Vector};

pub const LONGEST_SIDE: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    pub dimensions: usize,
    pub side: usize,
    /// The first axis changes fastest.
    pub bytes: Vec<u8>,
}

impl Code {
    pub fn new(dimensions: usize, bytes: Vec<u8>) -> Result<Self> {
        within("dimensions", dimensions, 1..=MOST_DIMENSIONS)?;
        let volume = |side: usize| side.pow(dimensions as u32);
        match (1..=LONGEST_SIDE).find(|&side| volume(side) >= bytes.len()) {
            Some(side) if volume(side) == bytes.len() => Ok(Self { dimensions, side, bytes }),
            Some(side) => refuse!(
                "the code has {} bytes, which is no perfect power for {dimensions} dimensions; a side of {side} \
                 takes {}. Trailing spaces count, so were they lost?",
                bytes.len(),
                volume(side)
            ),
            None => refuse!("the code is over the limit of {LONGEST_SIDE} cells a side"),
        }
    }

    /// Fills each cell from its position.
    pub fn from_fn(dimensions: usize, side: usize, byte: impl FnMut(Vector) -> u8) -> Self {
        Self { dimensions, side, bytes: cube(dimensions, side).positions().map(byte).collect() }
    }

    pub fn bounds(&self) -> Bounds {
        cube(self.dimensions, self.side)
    }

    pub fn index(&self, at: Vector) -> Option<usize> {
        self.bounds()
            .contains(at)
            .then(|| at.iter().rev().fold(0, |index, &along| index * self.side + along as usize))
    }

    pub fn get(&self, at: Vector) -> Option<u8> {
        self.index(at).map(|index| self.bytes[index])
    }

    /// Each byte as the character of that number.
    pub fn rows(&self) -> Vec<String> {
        self.bytes.chunks(self.side).map(|row| row.iter().copied().map(char::from).collect()).collect()
    }

    /// Plane by plane, each row between bars. Beside it goes the same row with the cells that never ran left out.
    pub fn draw(&self, runs: Option<&[u64]>) -> String {
        let printable =
            |byte: u8| if byte.is_ascii_graphic() || byte == b' ' { char::from(byte) } else { '\u{fffd}' };
        let mut text = String::new();
        for (row, bytes) in self.bytes.chunks(self.side).enumerate() {
            let plane = row / self.side;
            match self.dimensions {
                3 if row % self.side == 0 => text += &format!("z = {plane}\n"),
                4 if row % self.side == 0 => {
                    text += &format!("z = {}, w = {}\n", plane % self.side, plane / self.side)
                }
                _ => {}
            }
            text += &format!("  |{}|", bytes.iter().copied().map(printable).collect::<String>());
            if let Some(runs) = runs {
                let live = bytes.iter().zip(&runs[row * self.side..]);
                let live: String =
                    live.map(|(&byte, &runs)| if runs > 0 { printable(byte) } else { '\u{b7}' }).collect();
                text += &format!("   |{live}|");
            }
            text.push('\n');
        }
        text
    }
}

fn cube(dimensions: usize, side: usize) -> Bounds {
    let greatest = std::array::from_fn(|axis| if axis < dimensions { side as Cell - 1 } else { 0 });
    Bounds { least: Vector::default(), greatest }
}
