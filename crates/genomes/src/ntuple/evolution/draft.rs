//! A network while a round changes it: each tuple with its own table, free to come and go.

use base::parallel;

use super::code_of;
use super::graft::{Graft, Matching};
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
        draft.members = parallel::map(shape.plan.tuples.iter().enumerate(), |(place, tuple)| Member {
            tuple: tuple.clone(),
            table: draft.old_table(place),
            old_place: Some(place),
        });
        draft
    }

    fn old_table(&self, place: usize) -> Vec<f32> {
        let entries = self.shape.offsets[place]..self.shape.offsets[place + 1];
        self.weights
            .chunks(self.shape.bank_size())
            .map(|bank| &bank[entries.clone()])
            .collect::<Vec<_>>()
            .concat()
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
        let mut changes = parallel::map(&self.members, |member| {
            let mut changes = member.table.clone();
            if let Some(place) = member.old_place {
                changes.iter_mut().zip(self.old_table(place)).for_each(|(change, old)| *change -= old);
            }
            Some(changes)
        });
        changes.push(None);
        let offsets = &self.shape.offsets;
        let table = |member: &Member| (member.tuple.entries(), member.old_place.map(|place| offsets[place]));
        let mut tables: Vec<_> = self.members.iter().map(table).collect();
        tables.push((self.shape.plan.other_weights(), offsets.last().copied()));
        let tuples: Vec<&Tuple> = self.members.iter().map(|member| &member.tuple).collect();
        Graft {
            code: code_of(&tuples),
            matching: Matching { banks: self.shape.plan.banks(), tables },
            changes,
        }
    }
}
