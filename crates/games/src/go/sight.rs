//! What a pattern policy sees of a position of Go: the shape at each point, and the tactics of a stone there.

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use super::chains::{Chains, MANY, TALLY_BITS_OF_A_SEAT};
use super::points::Points;
use super::tactics::*;
use crate::stones::{Choice, EMPTY, NOWHERE, Sight, Stones, swap_sides};

/// A ladder is read for at most this many positions, and is then taken to fail.
const MAX_LADDER_POSITIONS: u32 = 60;

/// By a move's liberties and a number of stones: the tactic of capturing so many, of saving them, of making a chain of
/// them and the move, and of putting them in atari.
static TACTICS: [[[u8; 4]; 16]; 4] = {
    /// One of a run of tactics for 1, 2 and up to `sizes` stones.
    const fn by_size(first: u8, sizes: u8, stones: u8) -> u8 {
        if stones == 0 { 0 } else { first - 1 + if stones < sizes { stones } else { sizes } }
    }
    let mut table = [[[0; 4]; 16]; 4];
    let mut stones = 0;
    while stones < 16 {
        let captures = by_size(CAPTURES, 3, stones);
        let atari = by_size(ATARI, 2, stones);
        let self_atari = by_size(SELF_ATARI, 4, stones + 1);
        table[1][stones as usize] = [captures, 0, self_atari, by_size(ATARI_BY_SELF_ATARI, 2, stones)];
        table[2][stones as usize] = [captures, by_size(SAVES_WITH_TWO, 3, stones), TWO_LIBERTIES, atari];
        table[3][stones as usize] = [captures, by_size(SAVES_WITH_THREE, 3, stones), 0, atari];
        stones += 1;
    }
    table
};

/// Whether the mover's stones and the edge are on all four sides, and the diagonals leave the eye real.
#[inline(always)]
fn is_eye(shape: u32) -> bool {
    let enemies = (shape >> 1 & !shape & 0x5500).count_ones();
    let is_on_edge = shape >> 1 & shape & 0x55 != 0;
    (shape & 0x55 == 0x55) & (enemies + u32::from(is_on_edge) < 2)
}

impl<const WORDS: usize, const POINTS: usize> Chains<'_, WORDS, POINTS> {
    /// The sight of an empty point, and how many liberties a stone there would have, up to [`MANY`].
    #[inline(always)]
    fn survey(&self, point: usize) -> (Sight, u32) {
        let point = point % POINTS;
        let seat = self.seat & 1;
        let own_shift = TALLY_BITS_OF_A_SEAT * seat;
        let mut liberties = self.geometry.beside[point] & self.empty;
        let mut tally = 0;
        let mut in_atari = 0;
        for (side, near) in self.beside(point).into_iter().enumerate() {
            let head = self.head(near);
            let is_own = self.tallies[head] & 0xfff << own_shift != 0;
            liberties = liberties | self.liberties[select_unpredictable(is_own, head, NOWHERE)];
            tally += self.tallies[head];
            in_atari |= u32::from(self.tallies[head] & 0xf00f != 0) << side;
        }
        let own = (tally >> own_shift) as usize;
        let theirs = (tally >> (TALLY_BITS_OF_A_SEAT - own_shift)) as usize;
        let captures = theirs & 15;
        if captures != 0 {
            let captured = self.neighbouring(point, |head| self.counts[head] == 1) & self.stones[seat ^ 1];
            liberties = liberties | self.joined(point).neighbours(self.geometry.stride) & captured;
        }
        let liberties = (liberties & !Points::only(point)).count().min(MANY.into());
        let row = &TACTICS[liberties as usize];
        let friends = (own + (own >> 4) + (own >> 8)) & 15;
        let mut tactics = [row[captures][0], row[own & 15][1], row[friends][2], row[theirs >> 4 & 15][3]];
        if tactics[2] == KILLING_SACRIFICE && captures == 0 && !self.is_killing_shape(self.joined(point)) {
            tactics[2] = FUTILE_SACRIFICE;
        }
        let shape = u32::from(self.shapes[point]);
        let shape = select_unpredictable(self.seat == 0, shape, swap_sides(shape));
        (
            Sight { is_open: (liberties > 0) & !is_eye(shape), shape: shape | in_atari << 16, tactics },
            liberties,
        )
    }

    /// The stones of those chains beside a point whose heads pass a test.
    #[inline(always)]
    fn neighbouring(&self, point: usize, passes: impl Fn(usize) -> bool) -> Points<WORDS> {
        let mut stones = Points::NONE;
        for near in self.beside(point) {
            let head = self.head(near);
            stones = stones | self.members[select_unpredictable(passes(head), head, NOWHERE)];
        }
        stones
    }

    /// The chain that a stone of the mover's would make.
    #[inline(always)]
    fn joined(&self, point: usize) -> Points<WORDS> {
        self.neighbouring(point, |_| true) & self.stones[self.seat & 1] | Points::only(point)
    }

    /// Whether capturing these stones would leave a space that makes only one eye (nakade): they are one stone, some
    /// beside it, and at most one more that completes a square.
    #[inline(always)]
    fn is_killing_shape(&self, stones: Points<WORDS>) -> bool {
        let beside = &self.geometry.beside;
        stones.count() <= 6
            && stones.iter().any(|centre| {
                let rest = stones & !beside[centre] & !Points::only(centre);
                rest.count() <= 1
                    && rest.iter().all(|corner| (beside[corner] & beside[centre] & stones).count() == 2)
            })
    }

    fn after(&self, point: usize) -> Option<Box<Self>> {
        (point != self.ko && self.survey(point).1 > 0).then(|| {
            let mut next = Box::new(self.clone());
            next.put(point);
            next
        })
    }

    /// Whether the mover can capture a stone by a run of ataris.
    fn can_ladder(&self, prey: usize, positions: &mut u32) -> bool {
        let head = self.head(prey);
        match self.counts[head] {
            1 => true,
            2 => self.liberties[head].iter().any(|atari| {
                // Playing a move means copying the board, so a plain escape is seen without one.
                let exit = (self.liberties[head] & !Points::only(atari)).first().unwrap_or(NOWHERE);
                (self.geometry.beside[exit] & self.empty & !Points::only(atari)).count() < 3
                    && self.after(atari).is_some_and(|next| next.is_caught_in_ladder(prey, positions))
            }),
            _ => false,
        }
    }

    /// Whether the mover's stone, which is in atari, is lost whether it runs or captures.
    fn is_caught_in_ladder(&self, prey: usize, positions: &mut u32) -> bool {
        *positions += 1;
        let head = self.head(prey);
        if *positions > MAX_LADDER_POSITIONS || self.counts[head] != 1 {
            return false;
        }
        let mut escapes = self.liberties[head];
        let hunters = self.members[head].neighbours(self.geometry.stride) & self.stones[self.seat ^ 1];
        self.for_each_chain(hunters, |hunter| {
            if self.counts[hunter] == 1 {
                escapes = escapes | self.liberties[hunter];
            }
        });
        let exit = self.liberties[head].first().unwrap_or(NOWHERE);
        match self.survey(exit).1 {
            0 | 1 => escapes = escapes & !Points::only(exit),
            2 => {}
            _ => return false,
        }
        escapes.iter().all(|escape| self.after(escape).is_none_or(|next| next.can_ladder(prey, positions)))
    }
}

impl<const WORDS: usize, const POINTS: usize> Stones for Chains<'_, WORDS, POINTS> {
    #[inline(always)]
    fn mover(&self) -> Option<usize> {
        (self.passes < 2).then_some(self.seat & 1)
    }

    #[inline(always)]
    fn colour(&self, point: usize) -> u8 {
        self.colours[point % POINTS]
    }

    #[inline(always)]
    fn room(&self) -> usize {
        self.empty.count() as usize
    }

    #[inline(always)]
    fn last_points(&self) -> [usize; 2] {
        self.last_points
    }

    #[inline(always)]
    fn refresh(&mut self, mut report: impl FnMut(usize, Sight)) {
        let seat = self.seat & 1;
        let unseen = std::mem::replace(&mut self.unseen[seat], Points::NONE) & self.empty;
        unseen.for_each(
            #[inline(always)]
            |point| {
                let (sight, liberties) = self.survey(point);
                self.rooms[seat][point % POINTS] = liberties as u8;
                report(point, sight);
            },
        );
    }

    #[inline(always)]
    fn sight(&self, point: usize) -> Sight {
        self.survey(point).0
    }

    #[inline(always)]
    fn replies(&self, mut report: impl FnMut(usize, u8)) {
        let last = self.last_points[0] % POINTS;
        let seat = self.seat & 1;
        let attacker = self.head(last);
        let with = |count: u16, head: usize| {
            self.liberties[select_unpredictable(self.counts[head] == count, head, NOWHERE)]
        };
        // A move answers by a tactic only if its stone would have so many liberties.
        let mut answer = |points: Points<WORDS>, liberties: RangeInclusive<u8>, tactic: u8| {
            points.for_each(|point| {
                report(
                    point,
                    select_unpredictable(liberties.contains(&self.rooms[seat][point % POINTS]), tactic, 0),
                );
            });
        };
        if self.counts[attacker] <= 2 {
            let is_in_atari = self.counts[attacker] == 1;
            let (least, tactic) = select_unpredictable(is_in_atari, (0, CAPTURES_LAST), (2, ATARI_ON_LAST));
            answer(self.liberties[attacker], least..=3, tactic);
        }
        let is_short = |head: usize| self.counts[head] <= 2;
        let pressed = self.neighbouring(last.max(self.geometry.stride + 1), is_short) & self.stones[seat];
        if pressed == Points::NONE || last == NOWHERE {
            return;
        }
        let [mut escapes, mut captures, mut extensions, mut ataris] = [Points::NONE; 4];
        self.for_each_chain(
            pressed,
            #[inline(always)]
            |head| {
                escapes = escapes | with(1, head);
                extensions = extensions | with(2, head);
                let mut weaker = Points::NONE;
                let enemies = self.members[head].neighbours(self.geometry.stride) & self.stones[seat ^ 1];
                self.for_each_chain(enemies, |enemy| {
                    let is_weaker = self.counts[enemy] <= self.counts[head];
                    weaker = weaker | self.liberties[select_unpredictable(is_weaker, enemy, NOWHERE)];
                });
                if self.counts[head] == 1 {
                    captures = captures | weaker;
                } else {
                    ataris = ataris | weaker;
                }
            },
        );
        answer(escapes, 2..=2, ESCAPES_WITH_TWO);
        answer(escapes, 3..=3, ESCAPES_WITH_THREE);
        answer(captures, 0..=3, CAPTURES_TO_SAVE);
        answer(extensions, 3..=3, EXTENDS);
        answer(ataris, 2..=3, ATARI_TO_SAVE);
    }

    #[inline(always)]
    fn barred(&self) -> usize {
        self.ko
    }

    /// A pass is always among them, since in a seki every stone loses.
    #[inline(always)]
    fn choices(&self, choices: &mut Vec<Choice>) {
        (self.empty & !Points::only(self.ko)).for_each(
            #[inline(always)]
            |point| {
                if self.geometry.beside[point % POINTS] & self.empty != Points::NONE
                    || self.sight(point).is_open
                {
                    choices.push(Choice {
                        chosen: self.geometry.cell_of[point % POINTS].into(),
                        point: point as u16,
                    });
                }
            },
        );
        choices.push(Choice { chosen: self.geometry.point_of.len() as u32, point: NOWHERE as u16 });
    }

    fn consequences(&self, choice: Choice, mut report: impl FnMut(u8)) {
        let point = usize::from(choice.point);
        if point == NOWHERE {
            return;
        }
        let (Sight { tactics: [_, saves, _, atari], .. }, liberties) = self.survey(point);
        let Some(next) =
            (liberties >= 2 && (atari != 0 || liberties == 2)).then(|| self.after(point)).flatten()
        else {
            return;
        };
        let is_prey =
            |near: usize| next.stones[next.seat].has(near) && next.is_caught_in_ladder(near, &mut 0);
        if atari != 0 && self.beside(point).into_iter().any(is_prey) {
            report(LADDERS);
        }
        if next.can_ladder(point, &mut 0) {
            report(if saves == 0 { IS_LADDERED } else { RUNS_IN_LADDER });
        }
    }

    /// A self-atari is of use as a throw-in, to capture, or as a killing shape inside a group that it puts in atari.
    #[inline(always)]
    fn is_futile(&self, point: usize) -> bool {
        let (Sight { tactics: [captures, ..], .. }, liberties) = self.survey(point);
        let chain = self.joined(point);
        if liberties > 1 || captures != 0 || chain.count() == 1 {
            return false;
        }
        let mut is_inside = true;
        let enemies = chain.neighbours(self.geometry.stride) & self.stones[self.seat ^ 1];
        self.for_each_chain(enemies, |enemy| is_inside &= self.counts[enemy] <= 2);
        !(is_inside && self.is_killing_shape(chain))
    }

    #[inline(always)]
    fn play(&mut self, choice: Choice) {
        self.put(choice.point.into());
    }

    #[inline(always)]
    fn place(&mut self, point: usize, _: u32) {
        self.put(point);
    }

    #[inline(always)]
    fn lead(&self) -> f32 {
        let [black, white] = self.geometry.areas(&self.stones);
        black.count() as f32 - white.count() as f32 - self.komi
    }

    #[inline(always)]
    fn lead_after_passing(&self) -> Option<f32> {
        (self.passes == 1).then(|| self.lead())
    }

    #[inline(always)]
    fn lead_in_stones(&self) -> Option<f32> {
        Some((self.stones[0].count() as i32 - self.stones[1].count() as i32) as f32 - self.komi)
    }

    fn owners(&self, mut report: impl FnMut(usize, u8)) {
        let areas = self.geometry.areas(&self.stones);
        for point in self.geometry.area.iter() {
            report(point, areas.iter().position(|area| area.has(point)).map_or(EMPTY, |seat| 1 + seat as u8));
        }
    }

    fn resume(&mut self, seat: usize) {
        self.passes = 0;
        if seat != self.seat {
            self.seat = seat;
            self.ko = NOWHERE;
            self.last_points = [NOWHERE, self.last_points[0]];
        }
    }
}
