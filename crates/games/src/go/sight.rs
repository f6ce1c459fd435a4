//! What a pattern policy sees of a position of Go: the shape at each point, and the tactics of a stone there.

use std::hint::select_unpredictable;

use super::chains::{Chains, MANY};
use super::points::Points;
use super::tactics::*;
use crate::stones::{Choice, EMPTY, NOWHERE, Sight, Stones, swap_sides};

/// A ladder is read for at most this many positions, and is then taken to fail.
const MAX_LADDER_POSITIONS: u32 = 60;

/// One of a run of tactics for 1, 2 and more stones, or 0 for no stones.
#[inline(always)]
fn by_size(first: u8, sizes: u32, stones: u32) -> u8 {
    select_unpredictable(stones == 0, 0, first - 1 + stones.min(sizes) as u8)
}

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
        let own = 1 + self.seat as u8;
        let only = Points::only(point);
        let mut liberties = self.geometry.beside[point] & self.empty;
        let mut joined = only;
        let mut threatened = Points::NONE;
        let mut in_atari = 0;
        for (side, near) in self.beside(point).into_iter().enumerate() {
            let head = self.head(near);
            let is_own = self.colours[near] == own;
            let friend = select_unpredictable(is_own, head, NOWHERE);
            liberties = liberties | self.liberties[friend];
            joined = joined | self.members[friend];
            threatened = threatened
                | self.members[select_unpredictable(!is_own & (self.counts[head] == 2), head, NOWHERE)];
            in_atari |= u32::from(self.counts[head] == 1) << side;
        }
        let mut captures = 0;
        let mut saves = 0;
        if in_atari != 0 {
            let mut endangered = Points::NONE;
            for near in self.beside(point) {
                let head = self.head(near);
                endangered =
                    endangered | self.members[select_unpredictable(self.counts[head] == 1, head, NOWHERE)];
            }
            let captured = endangered & !joined;
            liberties = liberties | joined.neighbours(self.geometry.stride) & captured;
            captures = captured.count();
            saves = (endangered & joined).count();
        }
        let liberties = (liberties & !only).count().min(MANY.into());
        let size = joined.count();
        let mut risk = select_unpredictable(liberties == 1, by_size(SELF_ATARI, 4, size), 0);
        risk = select_unpredictable(liberties == 2, TWO_LIBERTIES, risk);
        if risk == KILLING_SACRIFICE && captures == 0 && !self.is_killing_shape(joined) {
            risk = FUTILE_SACRIFICE;
        }
        let saving = select_unpredictable(liberties == 2, SAVES_WITH_TWO, SAVES_WITH_THREE);
        let tactics = [
            by_size(CAPTURES, 3, captures),
            by_size(saving, 3, saves * u32::from(liberties > 1)),
            risk,
            by_size(select_unpredictable(liberties == 1, ATARI_BY_SELF_ATARI, ATARI), 2, threatened.count()),
        ];
        let shape = u32::from(self.shapes[point]);
        let shape = select_unpredictable(self.seat == 0, shape, swap_sides(shape));
        (
            Sight { is_open: (liberties > 0) & !is_eye(shape), shape: shape | in_atari << 16, tactics },
            liberties,
        )
    }

    /// Whether capturing these stones would leave a space that makes only one eye (nakade): they are one stone, some
    /// beside it, and at most one more that completes a square.
    #[inline(never)]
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
            2 => self.liberties[head]
                .iter()
                .any(|atari| self.after(atari).is_some_and(|next| next.is_caught_in_ladder(prey, positions))),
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
        let [mut two, mut three] = self.roomy[seat].map(|roomy| roomy & !unseen);
        unseen.for_each(
            #[inline(always)]
            |point| {
                let (sight, liberties) = self.survey(point);
                two = two | Points::only(select_unpredictable(liberties >= 2, point, NOWHERE));
                three = three | Points::only(select_unpredictable(liberties >= 3, point, NOWHERE));
                report(point, sight);
            },
        );
        self.roomy[seat] = [two, three];
    }

    #[inline(always)]
    fn sight(&self, point: usize) -> Sight {
        self.survey(point).0
    }

    #[inline(always)]
    fn replies(&self, mut report: impl FnMut(usize, u8)) {
        let last = self.last_points[0] % POINTS;
        let seat = self.seat & 1;
        let [two, three] = self.roomy[seat];
        let attacker = self.head(last);
        let with = |count: u16, head: usize| {
            self.liberties[select_unpredictable(self.counts[head] == count, head, NOWHERE)]
        };
        let mut answer = |points: Points<WORDS>, tactic: u8| points.for_each(|point| report(point, tactic));
        answer(with(1, attacker), CAPTURES_LAST);
        answer(with(2, attacker) & two, ATARI_ON_LAST);
        let mut pressed = Points::NONE;
        for near in self.beside(last.max(self.geometry.stride + 1)) {
            let head = self.head(near);
            pressed = pressed | self.members[select_unpredictable(self.counts[head] <= 2, head, NOWHERE)];
        }
        pressed = pressed & self.stones[seat];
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
        answer(escapes & two & !three, ESCAPES_WITH_TWO);
        answer(escapes & three, ESCAPES_WITH_THREE);
        answer(captures, CAPTURES_TO_SAVE);
        answer(extensions & three, EXTENDS);
        answer(ataris & two, ATARI_TO_SAVE);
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
