//! A network as code.

use games::Contents;

use super::Network;
use super::shape::Plan;
use crate::export::{Export, Type};

pub fn write(network: &Network, export: &mut Export<'_>) -> String {
    let (shape, Plan { phases, turns, clock, tuples, tally, .. }) = (&network.shape, &network.shape.plan);
    let phase = export.phase(clock, *phases);
    let (language, code) = (export.code.language, &mut export.code);
    let placings = || {
        tuples
            .iter()
            .zip(&shape.offsets)
            .flat_map(|(tuple, offset)| tuple.images.iter().map(move |image| (tuple, image, offset)))
    };
    let digits = || placings().flat_map(|(tuple, ..)| &tuple.digits);
    let ends = placings().scan(0, |end, (_, image, _)| {
        *end += image.len();
        Some(*end)
    });
    let starts = code.table(
        "starts",
        Type::Ints,
        "Where each placing of a tuple begins in the lists of digits.",
        [0].into_iter().chain(ends),
    );
    let offsets = code.table(
        "offsets",
        Type::Ints,
        "Where each placing's table begins in a bank of weights.",
        placings().map(|(.., offset)| offset),
    );
    let places = code.table(
        "places",
        Type::Ints,
        "The cell of each digit.",
        placings().flat_map(|(_, image, _)| image),
    );
    let bases = code.table(
        "bases",
        Type::Ints,
        "How many values each digit takes.",
        digits().map(|digit| digit.base),
    );

    let turn = if *turns == 1 {
        "0".to_owned()
    } else {
        language.choose(&format!("turn < {turns}"), "turn", &(turns - 1).to_string())
    };
    code.set("bank", Type::Int, &format!("({phase} * {turns} + {turn}) * {}", shape.bank_size()));
    code.set("total", Type::Int, "0");
    code.count("placing", 0, placings().count());
    code.set("index", Type::Int, "0");
    code.count("at", language.at(&starts, "placing"), language.at(&starts, "placing + 1"));
    code.set("digit", Type::Int, &language.at("view", &language.at(&places, "at")));
    let base = language.at(&bases, "at");
    if !export.game.contents.usual.is_empty() {
        let shifts = code.table(
            "shifts",
            Type::Ints,
            "Counts go in bands. This is added to each first.",
            digits().map(|digit| digit.shift),
        );
        let widths = code.table(
            "widths",
            Type::Ints,
            "How wide each digit's bands are.",
            digits().map(|digit| digit.width),
        );
        code.line(&format!(
            "digit = {}",
            language
                .quotient(&format!("digit + {}", language.at(&shifts, "at")), &language.at(&widths, "at"))
        ));
        code.when(&format!("digit >= {base}"), &format!("digit = {base} - 1"));
    }
    code.line(&format!("index = index * {base} + digit"));
    code.close();
    let weights = code.table(
        "weights",
        Type::Shorts,
        "A bank of tables for each phase and turn.",
        &network.padded[1..],
    );
    code.line(&format!(
        "total += {}",
        language.short(&weights, &format!("bank + {} + index", language.at(&offsets, "placing")))
    ));
    code.close();
    if *tally > 0 {
        let Contents { pieces, kinds, .. } = &export.game.contents;
        let content = language.at("view", "place");
        let sides = [
            ("mine", language.both(&format!("{content} > 0"), &format!("{content} <= {kinds}"))),
            ("theirs", format!("{content} > {kinds}")),
        ];
        for ((side, test), first) in sides.into_iter().zip(shape.tallied(0, 0)) {
            code.set(side, Type::Int, "0");
            code.count("place", 0, pieces);
            code.when(&language.both(&test, &format!("{side} < {}", tally - 1)), &format!("{side} += 1"));
            code.close();
            code.line(&format!("total += {}", language.short(&weights, &format!("bank + {first} + {side}"))));
        }
    }
    language.to_real("total")
}
