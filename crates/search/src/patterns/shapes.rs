//! The 3x3 shapes of a game. Those that its symmetries turn into one another have one number.

use games::stones::{OFF_BOARD, OWN, SURROUNDINGS, THEIRS, turned};

/// The bits of a shape that hold the eight points. Above them are the flags of the first four.
const POINT_BITS: u32 = 16;

pub struct Shapes {
    /// The number of each shape, as [`Sight::shape`](games::stones::Sight::shape) has it.
    numbers: Vec<u16>,
    /// For each number, a shape that has it, and the number of the same without flags.
    pub examples: Vec<u32>,
    pub plain: Vec<u16>,
}

/// For each symmetry, where it takes each of the [`SURROUNDINGS`].
pub fn permutations(symmetries: &[usize]) -> Vec<[usize; SURROUNDINGS.len()]> {
    let place = |offset| SURROUNDINGS.iter().position(|&other| other == offset).expect("they are symmetric");
    symmetries.iter().map(|&symmetry| SURROUNDINGS.map(|offset| place(turned(symmetry, offset)))).collect()
}

fn colour(shape: u32, place: usize) -> u8 {
    (shape >> (2 * place) & 3) as u8
}

/// Whether all that a shape has off the board lies beyond straight edges.
fn has_straight_edges(shape: u32) -> bool {
    let is_off = |place: usize| colour(shape, place) == OFF_BOARD;
    (0..4).all(|side| is_off(4 + side) == (is_off(side) || is_off((side + 1) % 4)))
}

impl Shapes {
    /// With `has_holes` any point may be off the board. With `has_flags` a stone beside the move may have a flag.
    pub fn new(symmetries: &[usize], has_holes: bool, has_flags: bool) -> Self {
        let has_flags = has_flags && !has_holes;
        let permutations = permutations(symmetries);
        let flag_sets = if has_flags { 16 } else { 1 };
        let mut shapes =
            Self { numbers: vec![0; flag_sets << POINT_BITS], examples: Vec::new(), plain: Vec::new() };
        let mut is_numbered = vec![false; shapes.numbers.len()];
        for plain in (0..1 << POINT_BITS).filter(|&shape| has_holes || has_straight_edges(shape)) {
            let may_have = |flags: &u32| {
                (0..4).all(|side| flags >> side & 1 == 0 || [OWN, THEIRS].contains(&colour(plain, side)))
            };
            for flags in (0..flag_sets as u32).filter(may_have) {
                if is_numbered[(plain | flags << POINT_BITS) as usize] {
                    continue;
                }
                for permutation in &permutations {
                    let points =
                        (0..8).map(|place| usize::from(colour(plain, place)) << (2 * permutation[place]));
                    let flags = (0..4).map(|side| {
                        (flags as usize >> side & 1) << (POINT_BITS as usize + permutation[side])
                    });
                    let image: usize = points.chain(flags).sum();
                    is_numbered[image] = true;
                    shapes.numbers[image] = shapes.examples.len() as u16;
                }
                shapes.examples.push(plain | flags << POINT_BITS);
                shapes.plain.push(shapes.numbers[plain as usize]);
            }
        }
        shapes
    }

    #[inline(always)]
    pub fn number(&self, shape: u32) -> usize {
        self.numbering()(shape)
    }

    /// [`Self::number`] for a loop, which then need not find the table again after each store.
    #[inline(always)]
    pub fn numbering(&self) -> impl Fn(u32) -> usize {
        let numbers = &self.numbers[..];
        // The length is a power of two.
        move |shape| numbers[shape as usize & (numbers.len() - 1)].into()
    }

    /// The number of a shape from outside, if the game can have it.
    pub fn find(&self, shape: u32) -> Option<usize> {
        let number = usize::from(*self.numbers.get(shape as usize)?);
        (number > 0 || shape == 0).then_some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By Burnside's lemma, three colours on a ring of eight points under the square's symmetries make 954 classes.
    #[test]
    fn shapes_are_numbered_up_to_symmetry() {
        let inland = |shapes: &Shapes| {
            shapes
                .examples
                .iter()
                .filter(|&&shape| (0..8).all(|place| colour(shape, place) != OFF_BOARD))
                .count()
        };
        assert_eq!(inland(&Shapes::new(&[0, 1, 2, 3, 4, 5, 6, 7], false, false)), 954);
        assert_eq!(inland(&Shapes::new(&[0, 3], false, false)), (6561 + 81) / 2);
        assert_eq!(Shapes::new(&[0], true, false).examples.len(), 1 << 16);
    }
}
