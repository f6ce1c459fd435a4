//! An n-tuple network as code: the tables that `portable/ntuple.txt` reads. Exported code calls an image a placing.

use games::Description;
use genomes::ntuple::{Digit, Network, Reading, Shape, TWELFTHS};

use crate::code::Code;
use crate::context::Export;
use crate::language::Type;

/// A tuple's images that read their cells in one way. Only flags can make two images of a tuple differ in that.
struct Placings {
    tuple: usize,
    images: Vec<Vec<Reading>>,
}

/// How a digit follows from its cell's content.
fn manner(reading: &Reading) -> (Digit, i32) {
    (reading.digit, reading.flagged.unwrap_or(-1))
}

fn placings_of(shape: &Shape) -> Vec<Placings> {
    let mut all = Vec::new();
    for (index, tuple) in shape.plan.tuples.iter().enumerate() {
        let manners = |image: &Vec<Reading>| image.iter().map(manner).collect::<Vec<_>>();
        let mut images: Vec<Vec<Reading>> =
            tuple.images.iter().map(|image| shape.plan.readings(tuple, image).collect()).collect();
        images.sort_by_cached_key(manners);
        let alike = images.chunk_by(|one, other| manners(one) == manners(other));
        all.extend(alike.map(|images| Placings { tuple: index, images: images.to_vec() }));
    }
    all
}

pub fn write(network: &Network, export: &mut Export<'_>) -> String {
    let shape = network.shape();
    let plan = &shape.plan;
    export.clocked -= plan.unclocked;
    write_bank(shape, export);
    let moment = match plan.moments() {
        1 => "0".to_owned(),
        _ => {
            let twelfth = export.phase_index("twelfth", &plan.clock, TWELFTHS);
            format!("2 * {twelfth} + {}", export.parity(&plan.clock))
        }
    };
    let memory = export.memory(plan.cells + plan.images().count());

    let code = &mut export.code;
    let language = code.language;
    let comment = "A bank of tables for each phase and turn.";
    let weights = code.numbers("weights", comment, network.weights().iter().copied());
    write_tuples(code, shape, !export.game.contents.usual.is_empty());
    let sum = format!("{}({}, bank, {moment}, {memory})", code.full_name("look_up"), language.lend("view"));
    code.set("total", Type::Int, &sum);
    if plan.tally > 0 {
        write_tally(code, shape, &weights, export.game);
    }
    if plan.lead > 0.0 {
        let entry = format!("bank + {} + {}", shape.lead_offset(), export.lead_band(plan.lead));
        export.code.line(&format!("total += {}", language.at(&weights, &entry)));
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

/// Defines the tables of the tuples' shapes, and the functions that read them.
fn write_tuples(code: &mut Code, shape: &Shape, has_counts: bool) {
    let all = placings_of(shape);
    let tuple = |placings: &Placings| &shape.plan.tuples[placings.tuple];
    let mut column = |name: &str, comment: &str, entry: &dyn Fn(&Placings) -> usize| {
        code.numbers(name, comment, all.iter().map(entry));
    };
    column("placings", "In how many places each tuple is looked up.", &|placings| placings.images.len());
    column("lengths", "How many cells it reads.", &|placings| placings.images[0].len());
    column("patterns", "How many ways those can read.", &|placings| tuple(placings).patterns());
    column("phases", "How many phases of the game it tells apart.", &|placings| {
        tuple(placings).timing.phases
    });
    column("parities", "1 if it tells odd from even.", &|placings| tuple(placings).timing.parity.into());
    column("offsets", "Where in a bank its weight for a view of zeros is.", &|placings| {
        let add_digit = |index: u32, reading: &Reading| index * reading.digit.base + reading.of(0);
        shape.offsets[placings.tuple] + placings.images[0].iter().fold(0, add_digit) as usize
    });

    let digits = || all.iter().flat_map(|placings| &placings.images[0]).map(manner);
    let mut manners: Vec<(Digit, i32)> = digits().collect();
    manners.sort_unstable();
    manners.dedup();
    let numbers = digits().map(|digit| manners.partition_point(|&other| other < digit));
    code.numbers("digits", "Which digit each of a tuple's cells gives.", numbers);
    code.numbers("bases", "How many values each digit takes.", manners.iter().map(|(digit, _)| digit.base));
    if has_counts {
        code.numbers("shifts", "What it adds to a count.", manners.iter().map(|(digit, _)| digit.shift));
        code.numbers("widths", "How wide its bands are.", manners.iter().map(|(digit, _)| digit.width));
        code.numbers(
            "flagged",
            "The one count that it tells of, or -1.",
            manners.iter().map(|&(_, flag)| flag),
        );
    }

    let places: Vec<usize> =
        all.iter().flat_map(|placings| &placings.images).flatten().map(|reading| reading.cell).collect();
    code.bind("cells", shape.plan.cells);
    code.bind("tuples", all.len());
    code.bind("readings", places.len());
    let length = shape.plan.cells + 2 + 3 * places.len();
    code.numbers("places", "The cells of each placing.", places);
    code.filled_table("readers", Type::Ints, length, "What reads each cell.");
    code.portable(include_str!("../portable/ntuple.txt"), if has_counts { &["counts"] } else { &[] });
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
        code.line(&format!("total += {}", language.at(weights, &format!("bank + {table} + {side}"))));
    }
}
