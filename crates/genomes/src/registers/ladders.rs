//! Reading ladders: whether a chain that is kept in atari can get away.
//!
//! A chain that can take one of its attackers counts as having escaped, and ko is ignored.

use super::goban::{EMPTY, Goban, rival};

/// A ladder that needs more moves than this, on all its branches together, counts as failed.
const MAX_MOVES: usize = 120;

pub struct Ladder {
    goban: Goban,
    /// For each point, the last flood fill that reached it.
    marks: Vec<u32>,
    fill: u32,
    /// The stones of the last chain that was filled, and its first three liberties.
    stones: Vec<usize>,
    liberties: Vec<usize>,
    moves_left: usize,
}

impl Ladder {
    pub fn new(goban: &Goban) -> Self {
        let marks = vec![0; goban.points.len()];
        Self {
            goban: goban.clone(),
            marks,
            fill: 0,
            stones: Vec::new(),
            liberties: Vec::new(),
            moves_left: 0,
        }
    }

    /// Whether the chain at `prey`, which has two liberties, is caught after an atari on `atari`.
    pub fn is_caught_by(&mut self, prey: usize, atari: usize) -> bool {
        self.moves_left = MAX_MOVES;
        self.atari_catches(prey, atari)
    }

    /// Whether a stone on this empty point, which captures nothing, is then taken at once or in a ladder.
    pub fn is_caught_after(&mut self, point: usize, stone: u8) -> bool {
        self.moves_left = MAX_MOVES;
        self.extension_fails(point, stone)
    }

    /// Finds the chain at a point, and returns how many liberties it has. It stops at `enough` of them.
    fn fill(&mut self, point: usize, enough: usize) -> usize {
        let stone = self.goban.points[point];
        self.fill += 1;
        self.marks[point] = self.fill;
        self.stones.clear();
        self.stones.push(point);
        self.liberties.clear();
        let mut next = 0;
        while let Some(&at) = self.stones.get(next).filter(|_| self.liberties.len() < enough) {
            next += 1;
            for near in self.goban.sides(at) {
                if std::mem::replace(&mut self.marks[near], self.fill) != self.fill {
                    match self.goban.points[near] {
                        EMPTY => self.liberties.push(near),
                        there if there == stone => self.stones.push(near),
                        _ => {}
                    }
                }
            }
        }
        self.liberties.len().min(enough)
    }

    fn with_stone(&mut self, point: usize, stone: u8, read: impl FnOnce(&mut Self) -> bool) -> bool {
        let Some(left) = self.moves_left.checked_sub(1) else { return false };
        self.moves_left = left;
        self.goban.points[point] = stone;
        let is_caught = read(self);
        self.goban.points[point] = EMPTY;
        is_caught
    }

    fn atari_catches(&mut self, prey: usize, atari: usize) -> bool {
        let stone = self.goban.points[prey];
        self.with_stone(atari, rival(stone), |ladder| {
            if ladder.fill(prey, 2) != 1 {
                return false;
            }
            let escape = ladder.liberties[0];
            !ladder.can_take_an_attacker(stone) && ladder.extension_fails(escape, stone)
        })
    }

    /// Whether the chain that was last filled touches a chain in atari.
    fn can_take_an_attacker(&mut self, stone: u8) -> bool {
        let stones = self.stones.clone();
        stones.into_iter().any(|at| {
            let sides = self.goban.sides(at);
            sides.into_iter().any(|near| self.goban.points[near] == rival(stone) && self.fill(near, 2) < 2)
        })
    }

    fn extension_fails(&mut self, point: usize, stone: u8) -> bool {
        self.with_stone(point, stone, |ladder| match ladder.fill(point, 3) {
            0 | 1 => true,
            2 => [ladder.liberties[0], ladder.liberties[1]]
                .into_iter()
                .any(|atari| ladder.atari_catches(point, atari)),
            _ => false,
        })
    }
}
