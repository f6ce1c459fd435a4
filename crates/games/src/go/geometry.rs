//! The shape of a Go board, and what follows from it for sets of points: eyes and areas.

use super::points::Points;

/// Maps cells to points. The points have a border all round, so that every cell has four neighbours.
pub struct Geometry<const WORDS: usize, const POINTS: usize> {
    /// The distance between a point and the one below it.
    pub stride: usize,
    /// The points that are on the board.
    pub area: Points<WORDS>,
    /// The points of the first line.
    pub rim: Points<WORDS>,
    /// The point of each cell.
    pub point_of: Vec<u16>,
    /// The cell of each point on the board.
    pub cell_of: [u16; POINTS],
    /// For each point, those on the board that are beside it, and those of the 3x3 block around it.
    pub beside: Box<[Points<WORDS>; POINTS]>,
    pub block: Box<[Points<WORDS>; POINTS]>,
}

impl<const WORDS: usize, const POINTS: usize> Geometry<WORDS, POINTS> {
    pub fn new(size: usize) -> Self {
        let stride = size + 1;
        let mut area = Points::NONE;
        let mut point_of = Vec::new();
        let mut cell_of = [0; POINTS];
        for cell in 0..size * size {
            let point = (cell / size + 1) * stride + cell % size + 1;
            area.toggle(point);
            point_of.push(point as u16);
            cell_of[point] = cell as u16;
        }
        let rim = (!area).neighbours(stride) & area;
        let beside = Box::new(std::array::from_fn(|point| Points::only(point).neighbours(stride) & area));
        let widened = |points: Points<WORDS>, step| {
            points.shifted(step).into_iter().fold(points, |all, more| all | more)
        };
        let block =
            Box::new(std::array::from_fn(|point| widened(widened(Points::only(point), 1), stride) & area));
        Self { stride, area, rim, point_of, cell_of, beside, block }
    }

    /// The points on the board that have no stone.
    #[inline(always)]
    pub fn empty(&self, stones: &[Points<WORDS>; 2]) -> Points<WORDS> {
        self.area & !(stones[0] | stones[1])
    }

    /// Empty points with only this seat's stones beside them. With two enemies on its diagonals, or one on
    /// the first line, an eye is false and does not count.
    #[inline(always)]
    pub fn eyes(&self, stones: &[Points<WORDS>; 2], seat: usize) -> Points<WORDS> {
        let empty = self.empty(stones);
        let theirs = stones[seat ^ 1];
        // The points that have an enemy on each of the four diagonals.
        let [a, b] = theirs.shifted(self.stride - 1);
        let [c, d] = theirs.shifted(self.stride + 1);
        let two_enemies = (a | b) & (c | d) | a & b | c & d;
        let one_enemy = a | b | c | d;
        let false_eyes = two_enemies | one_enemy & self.rim;
        empty & !(empty | theirs).neighbours(self.stride) & !false_eyes
    }

    /// Each seat's stones, and the empty points that reach only them.
    #[inline(always)]
    pub fn areas(&self, stones: &[Points<WORDS>; 2]) -> [Points<WORDS>; 2] {
        let [black, white] = stones.map(|own| own.flood(self.empty(stones), self.stride));
        [black & !white, white & !black]
    }
}
