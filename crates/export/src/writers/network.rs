//! A perceptron as code: the tables that `portable/network.txt` reads.

use genomes::network::{Channel, Perceptron};

use crate::context::Export;
use crate::language::Type;

pub fn write(network: &Perceptron, export: &mut Export<'_>) -> String {
    let shape = network.shape();
    let (hidden, channels) = (shape.plan.hidden, &shape.channels);
    let band = if shape.plan.lead > 0.0 { export.lead_band(shape.plan.lead) } else { "0".to_owned() };
    let code = &mut export.code;
    code.bind("cells", export.game.cells.len());
    code.constant("channels", channels.len());
    code.constant("hidden", hidden);
    code.bind("offset", code.language.real(network.offset()));

    let mut column = |name: &str, comment: &str, entry: fn(&Channel) -> u32| {
        code.numbers(name, comment, channels.iter().map(entry));
    };
    let comment =
        "A channel is a cell, the turn or the lead. Its content goes in bands this wide, called levels.";
    column("widths", comment, |channel| channel.digit.width);
    column("tops", "The highest level of each channel.", |channel| channel.digit.base - 1);
    column("firsts", "Where its levels begin among those of all.", |channel| channel.first_level as u32);
    column("inputs", "How many inputs it has.", |channel| channel.inputs);
    column("thermometers", "1 if they form a thermometer.", |channel| channel.is_thermometer.into());
    code.numbers("biases", "The bias of each hidden unit.", network.biases().iter().copied());
    code.numbers("outgoing", "The weight from each to the output.", network.outgoing().iter().copied());
    code.numbers("weights", "The weight from each input to each unit.", network.incoming().iter().copied());
    let levels: u32 = channels.iter().map(|channel| channel.digit.base).sum();
    code.filled_table(
        "additions",
        Type::Ints,
        levels as usize * hidden,
        "What each level adds to each unit.",
    );
    code.portable(include_str!("../portable/network.txt"), &[]);

    let memory = export.memory(channels.len() + hidden);
    let code = &export.code;
    format!("{}({}, turn, {band}, {memory})", code.full_name("feed_forward"), code.language.lend("view"))
}
