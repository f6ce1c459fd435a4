//! The simplest learner, for the tests of the methods.

use genomes::learning::{Learned, Learner, ValueFunction};
use search::{Batch, Inputs, Policy};

/// One weight for each state. A row's only cell is its state.
#[derive(Default)]
pub struct Table {
    pub inputs: Inputs,
    pub values: [f64; 5],
    pub state: usize,
}

impl ValueFunction for Table {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    fn forward(&mut self, batch: &Batch, row: usize) -> f64 {
        self.state = batch.cells[row] as usize;
        self.values[self.state]
    }

    fn backward(&mut self, error: f64, rate: f64) {
        self.values[self.state] += rate * error;
    }
}

impl Learner for Table {
    fn policy(&self) -> Policy {
        unreachable!("the tests make their own games")
    }

    fn finish(self: Box<Self>) -> Learned {
        unreachable!("the test reads the table")
    }
}
