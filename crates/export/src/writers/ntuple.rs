//! An n-tuple network as code: flat tables of every image's digits, and one loop that looks each image up.

use games::{Contents, Description};
use genomes::ntuple::{Network, Reading, Shape, TWELFTHS};

use crate::code::Code;
use crate::context::Export;
use crate::language::Type;

/// The images of all the tuples, laid end to end. Exported code calls an image a placing.
struct Images {
    /// Where each image begins in `readings`, and last where they end.
    starts: Vec<usize>,
    /// Where each image's table begins in a bank.
    offsets: Vec<usize>,
    readings: Vec<Reading>,
}

impl Images {
    fn of(shape: &Shape) -> Self {
        let mut images = Self { starts: vec![0], offsets: Vec::new(), readings: Vec::new() };
        for (tuple, &offset) in shape.plan.tuples.iter().zip(&shape.offsets) {
            for image in &tuple.images {
                images.offsets.push(offset);
                images.readings.extend(shape.plan.readings(tuple, image));
                images.starts.push(images.readings.len());
            }
        }
        images
    }
}

pub fn write(network: &Network, export: &mut Export<'_>) -> String {
    let shape = network.shape();
    export.clocked -= shape.plan.unclocked;
    write_bank(shape, export);
    let first_digit = stage_of_placing(shape, export);

    let contents = &export.game.contents;
    let code = &mut export.code;
    let language = code.language;
    let images = Images::of(shape);
    let comment = "Where each placing of a tuple begins in the lists of digits.";
    let starts = code.table("starts", Type::Ints, comment, &images.starts);
    let comment = "Where each placing's table begins in a bank of weights.";
    let offsets = code.table("offsets", Type::Ints, comment, &images.offsets);

    code.set("total", Type::Int, "0");
    code.count("placing", 0, images.offsets.len());
    code.set("index", Type::Int, &first_digit);
    write_index(code, &images, &starts, contents);
    let comment = "A bank of tables for each phase and turn.";
    let weights = code.table("weights", Type::Shorts, comment, network.weights());
    let entry = format!("bank + {} + index", language.at(&offsets, "placing"));
    code.line(&format!("total += {}", language.short(&weights, &entry)));
    code.close();
    if shape.plan.tally > 0 {
        write_tally(code, shape, &weights, export.game);
    }
    if shape.plan.lead > 0.0 {
        let entry = format!("bank + {} + {}", shape.lead_offset(), export.lead_band(shape.plan.lead));
        export.code.line(&format!("total += {}", language.short(&weights, &entry)));
    }
    language.to_real("total")
}

/// Declares `bank`: where the weights for the position's phase and turn begin.
fn write_bank(shape: &Shape, export: &mut Export<'_>) {
    let mut phase = export.phase_index("phase", &shape.plan.clock, shape.plan.phases);
    if shape.plan.parity {
        phase = format!("({phase} * 2 + {})", export.parity(&shape.plan.clock));
    }
    let turns = shape.plan.turns;
    let turn = if turns == 1 {
        "0".to_owned()
    } else {
        export.code.language.choose(&format!("turn < {turns}"), "turn", &(turns - 1).to_string())
    };
    export.code.set("bank", Type::Int, &format!("({phase} * {turns} + {turn}) * {}", shape.bank_size()));
}

/// An int expression for the stage of the game that the image numbered `placing` is in, by its tuple's own timing.
fn stage_of_placing(shape: &Shape, export: &mut Export<'_>) -> String {
    let plan = &shape.plan;
    if plan.moments() == 1 {
        return "0".to_owned();
    }
    let twelfth = export.phase_index("twelfth", &plan.clock, TWELFTHS);
    let odd = export.parity(&plan.clock);
    let code = &mut export.code;
    let language = code.language;
    let timings = || plan.tuples.iter().flat_map(|tuple| tuple.images.iter().map(|_| tuple.timing));
    let comment = "In how many phases of the game each placing has entries of its own.";
    let phases = code.table("phases", Type::Ints, comment, timings().map(|timing| timing.phases));
    let comment = "1 where a placing has entries of its own for odd readings of the clock.";
    let parities =
        code.table("parities", Type::Ints, comment, timings().map(|timing| u8::from(timing.parity)));
    let phase =
        language.quotient(&format!("{twelfth} * {}", language.at(&phases, "placing")), &TWELFTHS.to_string());
    let parity = language.at(&parities, "placing");
    format!("({phase}) * (1 + {parity}) + {parity} * {odd}")
}

/// Appends the cells' digits to `index`, which is then the entry that the image numbered `placing` looks up.
fn write_index(code: &mut Code, images: &Images, starts: &str, contents: &Contents) {
    let language = code.language;
    let readings = &images.readings;
    let places = readings.iter().map(|reading| reading.cell);
    let places = code.table("places", Type::Ints, "The cell of each digit.", places);
    let bases = readings.iter().map(|reading| reading.digit.base);
    let bases = code.table("bases", Type::Ints, "How many values each digit takes.", bases);
    let base = language.at(&bases, "at");

    code.count("at", language.at(starts, "placing"), language.at(starts, "placing + 1"));
    code.set("digit", Type::Int, &language.at("view", &language.at(&places, "at")));
    if readings.iter().any(|reading| reading.flagged.is_some()) {
        write_flags(code, readings);
    }
    let has_counts = !contents.usual.is_empty();
    if has_counts {
        write_banding(code, readings, &base);
    }
    code.line(&format!("index = index * {base} + digit"));
    code.close();
}

/// Where `digit` is a flag's, turns its count into 1 or 0.
fn write_flags(code: &mut Code, readings: &[Reading]) {
    let language = code.language;
    let flagged = readings.iter().map(|reading| reading.flagged.unwrap_or(-1));
    let comment = "Unless this is -1, a digit only tells whether its count is this.";
    let flagged = language.at(&code.table("flagged", Type::Ints, comment, flagged), "at");
    let flag = language.choose(&format!("digit == {flagged}"), "1", "0");
    code.when(&format!("{flagged} >= 0"), &format!("digit = {flag}"));
}

/// Turns the count in `digit` into the number of its band.
fn write_banding(code: &mut Code, readings: &[Reading], base: &str) {
    let language = code.language;
    let shifts = readings.iter().map(|reading| reading.digit.shift);
    let shifts = code.table("shifts", Type::Ints, "Counts go in bands. This is added to each first.", shifts);
    let widths = readings.iter().map(|reading| reading.digit.width);
    let widths = code.table("widths", Type::Ints, "How wide each digit's bands are.", widths);
    let shifted = format!("digit + {}", language.at(&shifts, "at"));
    code.line(&format!("digit = {}", language.quotient(&shifted, &language.at(&widths, "at"))));
    code.when(&format!("digit >= {base}"), &format!("digit = {base} - 1"));
}

/// Adds the weights for how many pieces the viewer has, and how many the others have.
fn write_tally(code: &mut Code, shape: &Shape, weights: &str, game: &Description) {
    let contents = &game.contents;
    let language = code.language;
    let content = language.at("view", "place");
    let is_mine = language.both(&format!("{content} > 0"), &format!("{content} <= {}", contents.kinds));
    let mut is_theirs = format!("{content} > {}", contents.kinds);
    if game.neutral_kinds > 0 {
        is_theirs = language.both(&is_theirs, &format!("{content} <= {}", game.owned_kinds()));
    }
    let [my_table, their_table] = shape.tally_indices(0, 0);
    for (side, is_counted, table) in [("mine", is_mine, my_table), ("theirs", is_theirs, their_table)] {
        let has_room = format!("{side} < {}", shape.plan.tally - 1);
        code.set(side, Type::Int, "0");
        code.count("place", 0, contents.pieces);
        code.when(&language.both(&is_counted, &has_room), &format!("{side} += 1"));
        code.close();
        code.line(&format!("total += {}", language.short(weights, &format!("bank + {table} + {side}"))));
    }
}
