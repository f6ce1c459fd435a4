//! Prints how many evaluations CMA-ES needs on standard functions, for comparison with other implementations.

use base::Stream;
use playbreed_evolve::vector::{Space, Variation};
use playbreed_evolve::{Genes, Method, Optimiser};
use serde_json::json;

const DIMENSIONS: usize = 10;

fn cost(function: &str, genes: &Genes) -> f64 {
    let x: Vec<f64> = genes.reals.iter().map(|&gene| gene.into()).collect();
    match function {
        "sphere" => x.iter().map(|x| x * x).sum(),
        "ellipsoid" => x.iter().zip(0..).map(|(x, n)| 1e6f64.powf(f64::from(n) / 9.0) * x * x).sum(),
        _ => x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum(),
    }
}

fn evaluations(function: &str, diagonal: bool, seed: u64) -> base::Result<usize> {
    let space = Space::new(DIMENSIONS, Variation::default())?;
    let method = Method::decode(json!({"kind": "cma", "sigma": 0.5, "diagonal": diagonal}))?;
    let mut state =
        method.begin(&space, Some(&Genes::from_reals(vec![0.5; DIMENSIONS])), Stream::new(seed))?;
    let mut count = 0;
    while count < 20_000 {
        let candidates = method.ask(&state, &space, Stream::new(seed).at(count as u64));
        let fitness: Vec<f64> =
            candidates.iter().map(|candidate| -cost(function, &candidate.genes)).collect();
        count += candidates.len();
        if fitness.iter().any(|&fitness| fitness > -1e-8) {
            break;
        }
        method.tell(&mut state, &space, &candidates, &fitness);
    }
    Ok(count)
}

fn main() -> base::Result<()> {
    for (function, diagonal) in [
        ("sphere", false),
        ("ellipsoid", false),
        ("rosenbrock", false),
        ("sphere", true),
        ("ellipsoid", true),
    ] {
        let counts =
            (0..15).map(|seed| evaluations(function, diagonal, seed)).collect::<base::Result<Vec<_>>>()?;
        println!("{}", json!({"function": function, "diagonal": diagonal, "evaluations": counts}));
    }
    Ok(())
}
