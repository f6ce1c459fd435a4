//! A weighted sum as code.

use base::Result;
use games::Contents;
use genomes::weights::{Linear, Over};

use crate::context::Export;
use crate::language::Type;

pub fn write(linear: &Linear, export: &mut Export<'_>) -> Result<String> {
    export.code.set("total", Type::Real, "0.0");
    match linear.over() {
        Over::Cells => add_cells(linear.weights(), export),
        Over::Features(features) => add_features(features, linear.weights(), export)?,
    }
    Ok("total".to_owned())
}

fn add_features(features: &[usize], weights: &[i16], export: &mut Export<'_>) -> Result<()> {
    for (&feature, &weight) in features.iter().zip(weights) {
        let variable = export.feature(feature)?;
        let weight = export.code.language.real(weight.into());
        export.code.line(&format!("total += {weight} * {variable}"));
    }
    Ok(())
}

fn add_cells(weights: &[i16], export: &mut Export<'_>) {
    let Contents { pieces, kinds, .. } = export.game.contents;
    let code = &mut export.code;
    let language = code.language;
    let table = code.table("weights", Type::Ints, "One for each cell.", weights);
    code.count("place", 0, weights.len());
    code.set("amount", Type::Int, &language.at("view", "place"));
    if pieces > 0 {
        let is_piece = language.both(&format!("place < {pieces}"), "amount > 0");
        let mut sign = language.choose(&format!("amount > {kinds}"), "-1", "1");
        if export.game.neutral_kinds > 0 {
            sign = language.choose(&format!("amount > {}", export.game.owned_kinds()), "0", &sign);
        }
        code.when(&is_piece, &format!("amount = {sign}"));
    }
    let weight = language.to_real(&language.at(&table, "place"));
    code.line(&format!("total += {weight} * {}", language.to_real("amount")));
    code.close();
}
