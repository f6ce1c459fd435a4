//! SPSA as OpenBench runs it: a pair of games for each step, with Spall's exponents.

use base::Rng;

use crate::landscape::Landscape;

const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// The stability constant, as a share of the steps.
const STABILITY: f64 = 0.1;

/// The last perturbation, in genes, and the last learning rate.
#[derive(Clone, Copy)]
pub struct Spsa {
    c_end: f64,
    r_end: f64,
}

impl Spsa {
    /// The settings that the best is picked from. OpenBench advises a twentieth of the range, which is 0.1, and 0.002.
    pub fn grid() -> Vec<Self> {
        let rates = || (0..10).map(|doublings| 0.000_25 * f64::from(1 << doublings));
        let with_rates = |c_end| rates().map(move |r_end| Self { c_end, r_end });
        [0.1, 0.17, 0.27, 0.4, 0.55, 0.75].into_iter().flat_map(with_rates).collect()
    }

    /// The Elo that it still lacks after this many games. It works on genes, so it has the log scale too.
    pub fn loss(self, landscape: &Landscape, games: usize, rng: &mut Rng) -> f64 {
        let steps = (games / 2) as f64;
        let c = self.c_end * libm::pow(steps, GAMMA);
        let a = self.r_end * self.c_end * self.c_end * libm::pow((1.0 + STABILITY) * steps, ALPHA);
        let mut genes = landscape.start();
        for step in 1..=games / 2 {
            let c_now = c / libm::pow(step as f64, GAMMA);
            let a_now = a / libm::pow(STABILITY * steps + step as f64, ALPHA);
            let signs: Vec<f64> = genes.iter().map(|_| if rng.chance(0.5) { 1.0 } else { -1.0 }).collect();
            let moved = |by: f64| -> Vec<f32> {
                genes
                    .iter()
                    .zip(&signs)
                    .map(|(gene, sign)| (gene + (by * sign) as f32).clamp(-1.0, 1.0))
                    .collect()
            };
            let wins_less_losses = 4.0 * landscape.play(&moved(c_now), &moved(-c_now), rng) - 2.0;
            genes = moved(a_now / c_now * wins_less_losses);
        }
        landscape.loss(&genes)
    }
}
