//! One writer for each genome that can be exported. Register programs, and critters that cannot be traced, need their
//! interpreters.

mod bits;
pub mod critter;
mod network;
mod ntuple;
pub mod patterns;
pub mod secrets;
mod trees;
mod weights;

use std::any::Any;

use base::{Error, Result};
use genomes::Model;
use genomes::bits::BitString;
use genomes::network::Perceptron;
use genomes::ntuple::Network;
use search::{Agent, Evaluator, Inputs};

use crate::context::Export;

/// What the written code reads. A bit string needs the lead only at a count of 0, and its table holds that answer.
pub fn inputs_of_code(model: &dyn Model, evaluator: &dyn Evaluator) -> Inputs {
    let any: &dyn Any = model;
    let inputs = evaluator.inputs();
    Inputs { lead: inputs.lead && !any.is::<BitString>(), ..inputs.clone() }
}

/// Writes the statements that work out a model's output for the viewer, and returns that as a real expression.
pub fn write_model(model: &dyn Model, export: &mut Export<'_>) -> Result<String> {
    let any: &dyn Any = model;
    if let Some(network) = any.downcast_ref() {
        Ok(ntuple::write(network, export))
    } else if let Some(perceptron) = any.downcast_ref() {
        Ok(network::write(perceptron, export))
    } else if let Some(linear) = any.downcast_ref() {
        weights::write(linear, export)
    } else if let Some(bit_string) = any.downcast_ref() {
        Ok(bits::write(bit_string, export))
    } else if let Some(forest) = any.downcast_ref() {
        trees::write(forest, export)
    } else if let Some(scorer) = any.downcast_ref().filter(|_| export.sources.is_some()) {
        critter::write(scorer, export)
    } else {
        Err(not_exportable(model))
    }
}

/// The long table of a model's weights, which rounding makes shorter to write. Most genomes have none.
pub fn weights_of(model: &dyn Model, agent: &Agent) -> Vec<i32> {
    let any: &dyn Any = model;
    let shorts = any.downcast_ref().map(Network::weights).or(any.downcast_ref().map(Perceptron::incoming));
    match agent.patterns() {
        Some(policy) => patterns::weights(policy),
        None => shorts.unwrap_or_default().iter().map(|&weight| weight.into()).collect(),
    }
}

pub fn not_exportable(model: &dyn Model) -> Error {
    Error::input(format!(
        "a genome of kind `{}` needs playbreed to run it, so it cannot be exported. Breed `ntuple`, `network`, `weights` or \
         `trees` in its place, or call `playbreed engine` from your program",
        model.kind()
    ))
}
