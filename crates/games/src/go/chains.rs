//! A position of Go for pattern playouts. Beside the rules' own board it knows each chain's true liberties, the shape
//! around each point, and the points at which those have changed. It knows only the simple ko.

use std::hint::select_unpredictable;

use super::geometry::Geometry;
use super::points::Points;
use crate::stones::{EMPTY, NOWHERE, OFF_BOARD};

/// A move's tactics count no more liberties than this, so a change in a chain that has more changes none.
pub const MANY: u16 = 3;

/// A chain's size, up to 3, in the four bits that are for its seat and for its having 1, 2 or more liberties. Adding
/// those of a point's four neighbours tells its tactics. A chain that touches it twice has 3 stones, so counting that one
/// twice changes nothing.
pub type Tally = u32;
pub const TALLY_BITS_OF_A_SEAT: usize = 12;

#[derive(Clone)]
pub struct Chains<'a, const WORDS: usize, const POINTS: usize> {
    pub geometry: &'a Geometry<WORDS, POINTS>,
    pub komi: f32,
    pub empty: Points<WORDS>,
    pub stones: [Points<WORDS>; 2],
    pub colours: [u8; POINTS],
    /// The colours of the eight points around each, in two bits each.
    pub shapes: [u16; POINTS],
    /// For each stone, the one that stands for its chain. Any other point has [`NOWHERE`], whose chain is empty.
    heads: [u16; POINTS],
    /// For each head: the stones of its chain, their liberties, and how many those are.
    pub members: [Points<WORDS>; POINTS],
    pub liberties: [Points<WORDS>; POINTS],
    pub counts: [u16; POINTS],
    pub tallies: [Tally; POINTS],
    /// For each seat, the points at which something has changed since it last looked.
    pub unseen: [Points<WORDS>; 2],
    /// For each seat and point, how many liberties it last saw that a stone there would have, up to [`MANY`].
    pub rooms: [[u8; POINTS]; 2],
    pub ko: usize,
    pub last_points: [usize; 2],
    pub seat: usize,
    pub passes: u8,
}

impl<'a, const WORDS: usize, const POINTS: usize> Chains<'a, WORDS, POINTS> {
    /// These stones, with Black to move.
    pub fn new(geometry: &'a Geometry<WORDS, POINTS>, komi: f32, stones: [Points<WORDS>; 2]) -> Self {
        let mut board = Self {
            geometry,
            komi,
            empty: geometry.area,
            stones: [Points::NONE; 2],
            colours: std::array::from_fn(|point| if geometry.area.has(point) { EMPTY } else { OFF_BOARD }),
            shapes: [0; POINTS],
            heads: [0; POINTS],
            members: [Points::NONE; POINTS],
            liberties: [Points::NONE; POINTS],
            counts: [u16::MAX; POINTS],
            tallies: [0; POINTS],
            unseen: [geometry.area; 2],
            rooms: [[0; POINTS]; 2],
            ko: NOWHERE,
            last_points: [NOWHERE; 2],
            seat: 0,
            passes: 0,
        };
        for point in geometry.area.iter() {
            let around = board.around(point).into_iter().rev();
            board.shapes[point] = around.fold(0, |shape, near| shape << 2 | u16::from(board.colours[near]));
        }
        for (seat, stones) in stones.into_iter().enumerate() {
            stones.iter().for_each(|point| board.toggle(point, seat));
        }
        for own in stones {
            for head in own.iter() {
                if board.head(head) == NOWHERE {
                    let members = Points::only(head).flood(own, geometry.stride);
                    members.iter().for_each(|stone| board.heads[stone] = head as u16);
                    board.members[head] = members;
                    board.set_liberties(head, members.neighbours(geometry.stride) & board.empty);
                }
            }
        }
        board
    }

    /// The four points beside one, in the order of [`SURROUNDINGS`](crate::stones::SURROUNDINGS).
    #[inline(always)]
    pub fn beside(&self, point: usize) -> [usize; 4] {
        let stride = self.geometry.stride;
        [(point - stride) % POINTS, (point + 1) % POINTS, (point + stride) % POINTS, (point - 1) % POINTS]
    }

    /// Those, and then its diagonals.
    #[inline(always)]
    fn around(&self, point: usize) -> [usize; 8] {
        let [above, right, below, left] = self.beside(point);
        let [up_right, down_right] = [(above + 1) % POINTS, (below + 1) % POINTS];
        [above, right, below, left, up_right, down_right, (below - 1) % POINTS, (above - 1) % POINTS]
    }

    #[inline(always)]
    pub fn head(&self, point: usize) -> usize {
        usize::from(self.heads[point % POINTS]) % POINTS
    }

    /// The heads of the chains that some stones belong to.
    #[inline(always)]
    pub fn for_each_chain(&self, mut stones: Points<WORDS>, mut visit: impl FnMut(usize)) {
        while let Some(stone) = stones.first() {
            let head = self.head(stone);
            stones = stones & !self.members[head];
            visit(head);
        }
    }

    #[inline(always)]
    fn set_liberties(&mut self, head: usize, liberties: Points<WORDS>) {
        self.liberties[head] = liberties;
        let count = liberties.count();
        self.counts[head] = count as u16;
        let field = 3 * (u32::from(self.colours[head]) - 1) + count.clamp(1, MANY.into()) - 1;
        self.tallies[head] = self.members[head].count().min(3) << (4 * field);
    }

    /// Has each seat look again at the liberties of its owner's chain, if they are few enough to matter to it.
    #[inline(always)]
    fn touch(&self, head: usize, owners: &mut Points<WORDS>, others: &mut Points<WORDS>) {
        *owners = *owners | self.liberties[select_unpredictable(self.counts[head] <= MANY, head, NOWHERE)];
        *others = *others | self.liberties[select_unpredictable(self.counts[head] < MANY, head, NOWHERE)];
    }

    /// Puts a seat's stone on a point or takes it off, with no regard to chains.
    #[inline(always)]
    fn toggle(&mut self, point: usize, seat: usize) {
        let colour = 1 + seat as u8;
        self.colours[point % POINTS] ^= colour;
        self.empty.toggle(point);
        self.stones[seat].toggle(point);
        for (side, near) in self.around(point).into_iter().enumerate() {
            // To the neighbour this point lies on the opposite side, which is two places round.
            self.shapes[near] ^= u16::from(colour) << (2 * (side ^ 2));
        }
    }

    /// Plays a stone that is no suicide, or for [`NOWHERE`] passes.
    #[inline(always)]
    pub fn put(&mut self, point: usize) {
        let point = point % POINTS;
        let seat = self.seat & 1;
        self.seat = seat ^ 1;
        self.last_points = [point, self.last_points[0]];
        self.ko = NOWHERE;
        if point == NOWHERE {
            self.passes += 1;
            return;
        }
        self.passes = 0;
        self.toggle(point, seat);
        let only = Points::only(point);
        let beside = self.geometry.beside[point];
        let [mut own, mut theirs] = [self.geometry.block[point]; 2];

        let mut head = point;
        self.heads[point] = point as u16;
        self.members[point] = only;
        let mut liberties = beside & self.empty;
        let mut friends = beside & self.stones[seat];
        while let Some(friend) = friends.first() {
            let other = self.head(friend);
            friends = friends & !self.members[other];
            self.touch(other, &mut own, &mut theirs);
            liberties = liberties | self.liberties[other];
            head = self.join(other, head);
        }
        self.set_liberties(head, liberties & !only);

        let mut captured = Points::NONE;
        let mut enemies = beside & self.stones[seat ^ 1];
        while let Some(enemy) = enemies.first() {
            let other = self.head(enemy);
            enemies = enemies & !self.members[other];
            self.set_liberties(other, self.liberties[other] & !only);
            captured = captured | self.members[select_unpredictable(self.counts[other] == 0, other, NOWHERE)];
            self.touch(other, &mut theirs, &mut own);
        }
        if captured != Points::NONE {
            self.capture(captured, seat, &mut own, &mut theirs);
            if self.members[head] == only && self.counts[head] == 1 && captured.count() == 1 {
                self.ko = captured.first().unwrap_or(NOWHERE);
            }
        }
        self.touch(head, &mut own, &mut theirs);
        self.unseen[seat] = self.unseen[seat] | own;
        self.unseen[seat ^ 1] = self.unseen[seat ^ 1] | theirs;
    }

    /// Merges the stones of two chains, and returns the head that is kept.
    #[inline(always)]
    fn join(&mut self, one: usize, other: usize) -> usize {
        let is_larger = self.members[one].count() >= self.members[other].count();
        let (kept, lost) = select_unpredictable(is_larger, (one, other), (other, one));
        self.members[lost].for_each(|stone| self.heads[stone % POINTS] = kept as u16);
        self.members[kept] = self.members[kept] | self.members[lost];
        kept
    }

    /// Takes off the stones that a seat has captured, and adds to the points that it and the other must look at.
    #[inline(always)]
    fn capture(
        &mut self,
        captured: Points<WORDS>,
        seat: usize,
        own: &mut Points<WORDS>,
        theirs: &mut Points<WORDS>,
    ) {
        let stride = self.geometry.stride;
        let mut changed = Points::NONE;
        captured.for_each(
            #[inline(always)]
            |stone| {
                self.toggle(stone, seat ^ 1);
                self.heads[stone % POINTS] = NOWHERE as u16;
                changed = changed | self.geometry.block[stone % POINTS];
            },
        );
        let mut freed = captured.neighbours(stride) & self.stones[seat];
        while let Some(stone) = freed.first() {
            let head = self.head(stone);
            freed = freed & !self.members[head];
            self.touch(head, own, theirs);
            self.set_liberties(head, self.liberties[head] | self.members[head].neighbours(stride) & captured);
        }
        *own = *own | changed;
        *theirs = *theirs | changed;
    }
}
