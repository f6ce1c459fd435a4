//! A perceptron as code: one table of what each level of each channel adds to the hidden units, and two loops.

use genomes::network::Perceptron;

use crate::context::Export;
use crate::language::Type;

pub fn write(network: &Perceptron, export: &mut Export<'_>) -> String {
    let shape = network.shape();
    let hidden = shape.plan.hidden;
    let cells = export.game.cells.len();
    let band = (shape.plan.lead > 0.0).then(|| export.lead_band(shape.plan.lead));
    let code = &mut export.code;
    let language = code.language;
    let channels = &shape.channels;

    let comment =
        "A channel is a cell, the turn or the lead. Its content goes in bands this wide, called levels.";
    let widths =
        code.table("widths", Type::Ints, comment, channels.iter().map(|channel| channel.digit.width));
    let tops = channels.iter().map(|channel| channel.digit.base - 1);
    let tops = code.table("tops", Type::Ints, "The highest level of each channel.", tops);
    let firsts = channels.iter().map(|channel| channel.first_level);
    let firsts =
        code.table("firsts", Type::Ints, "Where its levels begin among those of all the channels.", firsts);
    let biases = code.table("biases", Type::Ints, "The bias of each hidden unit.", network.biases());
    let outgoing =
        code.table("outgoing", Type::Ints, "The weight from each to the output.", network.outgoing());
    let table = code.table(
        "weights",
        Type::Ints,
        "For each level, what it adds to each hidden unit.",
        network.table(),
    );
    let sum = language.at("sums", "unit");

    code.ints("sums", hidden);
    code.count("unit", 0, hidden);
    code.line(&format!("{sum} = {}", language.at(&biases, "unit")));
    code.close();

    code.count("channel", 0, channels.len());
    let of_no_cell =
        band.map_or("turn".to_owned(), |band| language.choose(&format!("channel == {cells}"), "turn", &band));
    code.set(
        "level",
        Type::Int,
        &language.choose(&format!("channel < {cells}"), &language.at("view", "channel"), &of_no_cell),
    );
    code.line(&format!("level = {}", language.quotient("level", &language.at(&widths, "channel"))));
    let top = language.at(&tops, "channel");
    code.when(&format!("level > {top}"), &format!("level = {top}"));
    code.set("first", Type::Int, &format!("({} + level) * {hidden}", language.at(&firsts, "channel")));
    code.comment("Level 0 adds nothing.");
    code.count("unit", 0, language.choose("level > 0", &hidden.to_string(), "0"));
    code.line(&format!("{sum} += {}", language.at(&table, "first + unit")));
    code.close();
    code.close();

    code.set("total", Type::Real, "0.0");
    code.count("unit", 0, hidden);
    let term = format!("{} * {}", language.to_real(&sum), language.to_real(&language.at(&outgoing, "unit")));
    code.when(&format!("{sum} > 0"), &format!("total += {term}"));
    code.close();
    format!("total + {}", language.real(network.offset()))
}
