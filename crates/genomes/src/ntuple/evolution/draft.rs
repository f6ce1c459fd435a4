//! A network while a round changes it: each tuple with its own table, free to come and go.

use super::code_of;
use super::graft::{Graft, Scion};
use crate::ntuple::plan::Tuple;
use crate::ntuple::shape::Shape;

pub struct Draft<'a> {
    /// The shape and the weights that the round began with.
    shape: &'a Shape,
    weights: &'a [f32],
    pub members: Vec<Member>,
}

pub struct Member {
    pub tuple: Tuple,
    /// The tuple's table in each bank in turn.
    pub table: Vec<f32>,
    /// Its place among the tuples that the round began with, unless it has joined since.
    pub old_place: Option<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(shape: &'a Shape, weights: &'a [f32]) -> Self {
        let mut draft = Self { shape, weights, members: Vec::new() };
        for (place, tuple) in shape.plan.tuples.iter().enumerate() {
            draft.members.push(Member {
                tuple: tuple.clone(),
                table: draft.old_table(place),
                old_place: Some(place),
            });
        }
        draft
    }

    fn old_table(&self, place: usize) -> Vec<f32> {
        let entries = self.shape.offsets[place]..self.shape.offsets[place + 1];
        self.weights.chunks(self.shape.bank_size()).flat_map(|bank| &bank[entries.clone()]).copied().collect()
    }

    /// How many weights it has besides its tuples' tables.
    pub fn other_weights(&self) -> usize {
        self.shape.plan.banks() * self.shape.plan.other_weights()
    }

    pub fn weights(&self) -> usize {
        self.other_weights() + self.members.iter().map(|member| member.table.len()).sum::<usize>()
    }

    pub fn lookups(&self) -> usize {
        self.members.iter().map(|member| member.tuple.images.len()).sum()
    }

    /// The changes since the round began.
    pub fn graft(&self) -> Graft {
        let banks = self.shape.plan.banks();
        let scion = |member: &Member| {
            let mut changes = member.table.clone();
            if let Some(place) = member.old_place {
                changes.iter_mut().zip(self.old_table(place)).for_each(|(change, old)| *change -= old);
            }
            Scion { old_offset: member.old_place.map(|place| self.shape.offsets[place]), changes }
        };
        let mut scions: Vec<Scion> = self.members.iter().map(scion).collect();
        scions.push(Scion {
            old_offset: self.shape.offsets.last().copied(),
            changes: vec![0.0; self.other_weights()],
        });
        let tuples: Vec<&Tuple> = self.members.iter().map(|member| &member.tuple).collect();
        Graft { code: code_of(&tuples), banks, scions }
    }
}
