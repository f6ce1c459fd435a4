//! The surrogate on surfaces whose top is known.

use base::{Rng, Stream};
use playbreed_evolve::surrogate::{Axis, Settings, State};
use playbreed_evolve::{Genes, Genome, Optimiser};

struct Ranges(Vec<Axis>);

impl Genome for Ranges {
    fn random(&self, _: &mut Rng) -> Genes {
        unreachable!()
    }

    fn cross(&self, _: &Genes, _: &Genes, _: &mut Rng) -> Genes {
        unreachable!()
    }

    fn mutate(&self, _: &mut Genes, _: &mut Rng) {
        unreachable!()
    }

    fn axes(&self) -> Option<&[Axis]> {
        Some(&self.0)
    }
}

fn real(start: f64, lowest: f64, highest: f64) -> Axis {
    Axis { start, lowest, highest, is_whole: false, is_log: false }
}

fn whole(start: f64, lowest: f64, highest: f64) -> Axis {
    Axis { is_whole: true, ..real(start, lowest, highest) }
}

type Results<'a> = &'a dyn Fn([&[f64]; 2], &mut Rng) -> [f64; 2];

impl Ranges {
    fn values(&self, genes: &Genes) -> Vec<f64> {
        self.0.iter().zip(&genes.reals).map(|(axis, &gene)| axis.value(gene)).collect()
    }

    fn tune(&self, games: u64, seed: u64, results: Results) -> (Vec<f64>, State) {
        let method = Settings::default();
        let start = Genes::from_reals(self.0.iter().map(|axis| axis.gene(axis.start)).collect());
        let mut state = method.begin(self, Some(&start), Stream::new(seed)).unwrap();
        let mut rng = Stream::new(seed).rng();
        for generation in 0..games / 10 {
            let candidates = method.ask(&state, self, Stream::new(seed).at(generation));
            let values: Vec<_> = candidates.iter().map(|candidate| self.values(&candidate.genes)).collect();
            let fitness: Vec<f64> =
                values.chunks(2).flat_map(|pair| results([&pair[0], &pair[1]], &mut rng)).collect();
            method.tell(&mut state, self, &candidates, &fitness);
        }
        (self.values(&method.best(&state, self)), state)
    }

    /// The losses of five runs in order, where a loss is in Elo.
    fn by_games(&self, games: u64, loss: impl Fn(&[f64]) -> f64) -> Vec<f64> {
        self.losses(games, &loss, &games_by(&loss))
    }

    /// The same for a score with this much noise.
    fn by_scores(&self, calls: u64, noise: f64, loss: impl Fn(&[f64]) -> f64) -> Vec<f64> {
        self.losses(calls, &loss, &|pair, rng| pair.map(|values| noise * rng.normal() - loss(values)))
    }

    fn losses(&self, games: u64, loss: &dyn Fn(&[f64]) -> f64, results: Results) -> Vec<f64> {
        let mut losses: Vec<f64> = (1..=5).map(|seed| loss(&self.tune(games, seed, results).0)).collect();
        losses.sort_by(f64::total_cmp);
        losses
    }
}

fn games_by(loss: &impl Fn(&[f64]) -> f64) -> impl Fn([&[f64]; 2], &mut Rng) -> [f64; 2] {
    move |[first, second], rng| {
        let chance = 1.0 / (1.0 + 10f64.powf((loss(first) - loss(second)) / 400.0));
        let share = (f64::from(rng.chance(chance)) + f64::from(rng.chance(chance))) / 2.0;
        [share, 1.0 - share]
    }
}

/// The median of five must be within `most`, and the next within four times that.
#[track_caller]
fn assert_within(losses: Vec<f64>, most: f64) {
    assert!(losses[2] <= most && losses[3] <= 4.0 * most, "{losses:?}");
}

#[test]
fn games_find_the_top_on_every_kind_of_scale() {
    let log = Axis { is_log: true, ..real(5.0, 1.0, 1e4) };
    let ranges = Ranges(vec![
        log,
        whole(1.0, 0.0, 9.0),
        real(0.009, 0.0, 0.01),
        whole(0.0, 0.0, 1.0),
        real(7e5, 0.0, 1e6),
    ]);
    let loss = |x: &[f64]| {
        let [a, b, c] = [x[0].log10() - 2.5, (x[1] - 5.0) / 3.0, (x[2] - 0.004) / 0.004];
        40.0 * (a * a + b * b + c * c + a * b) + 60.0 * (1.0 - x[3])
    };
    assert_within(ranges.by_games(1000, loss), 6.0);
    let (_, state) = ranges.tune(3000, 1, &games_by(&loss));
    let matters: Vec<bool> = state.effects(&ranges.0).iter().map(|effect| effect.matters).collect();
    assert_eq!([matters[0], matters[1], matters[3], matters[4]], [true, true, true, false]);
}

#[test]
fn games_find_a_narrow_top_in_wide_ranges() {
    let ranges = Ranges(vec![real(100.0, 0.0, 1000.0); 3]);
    assert_within(ranges.by_games(1000, |x| x.iter().map(|x| ((x - 130.0) / 4.0).powi(2)).sum()), 5.0);
}

#[test]
fn games_find_a_hill_on_a_plain() {
    let ranges = Ranges(vec![real(0.45, 0.0, 1.0); 4]);
    let loss =
        |x: &[f64]| 400.0 * (1.0 - (-x.iter().map(|x| ((x - 0.55) / 0.25).powi(2)).sum::<f64>()).exp());
    assert_within(ranges.by_games(3000, loss), 10.0);
}

#[test]
fn games_keep_a_start_that_is_on_a_narrow_hill() {
    let loss =
        |x: &[f64]| 400.0 * (1.0 - (-((x[0] - 30.0) / 25.0).powi(2)).exp()) + 600.0 * (x[1] - 0.3).powi(2);
    // The second hill is too narrow to climb, and the start on it loses 189.
    for (start, reach, most) in [(35.0, 1e3, 10.0), (50.0, 1e4, 199.0)] {
        let ranges = Ranges(vec![real(start, -reach, reach), real(0.8, 0.0, 1.0)]);
        assert_within(ranges.by_games(2000, loss), most);
    }
}

#[test]
fn values_that_fail_are_tried_less() {
    let failures = std::cell::Cell::new(0);
    let score = |x: f64, rng: &mut Rng| {
        failures.set(failures.get() + u32::from(x > 0.8));
        if x > 0.8 { f64::NEG_INFINITY } else { rng.normal() - 10.0 * (x - 0.6).powi(2) }
    };
    let (found, _) =
        Ranges(vec![real(0.2, 0.0, 1.0)]).tune(1000, 1, &|pair, rng| pair.map(|x| score(x[0], rng)));
    assert!(failures.get() < 150 && (found[0] - 0.6).abs() < 0.15, "{failures:?} {found:?}");
}

#[test]
fn a_parameter_that_does_nothing_is_seldom_said_to_matter() {
    let ranges = Ranges(vec![real(0.3, 0.0, 1.0); 6]);
    let loss = |x: &[f64]| x[..3].iter().map(|x| 600.0 * (x - 0.5).powi(2)).sum::<f64>();
    let idle: Vec<_> = (0..40)
        .flat_map(|seed| ranges.tune(400, seed, &games_by(&loss)).1.effects(&ranges.0).split_off(3))
        .collect();
    let said = idle.iter().filter(|effect| effect.matters).count();
    assert!(said <= 5, "{said} of 120");
}

#[test]
fn games_stop_short_of_a_cliff() {
    let ranges = Ranges(vec![real(0.1, 0.0, 1.0), real(0.2, 0.0, 1.0)]);
    let loss =
        |x: &[f64]| if x[0] > 0.7 { 1000.0 } else { 200.0 * (0.7 - x[0]) + 400.0 * (x[1] - 0.6).powi(2) };
    assert_within(ranges.by_games(3000, loss), 30.0);
}

#[test]
fn games_follow_a_ridge() {
    let ranges = Ranges(vec![real(0.2, 0.0, 1.0); 2]);
    let loss = |x: &[f64]| 5000.0 * (x[0] - x[1]).powi(2) + 100.0 * (x[0] + x[1] - 1.5).powi(2);
    assert_within(ranges.by_games(1000, loss), 10.0);
}

#[test]
fn scores_of_any_size_find_the_top() {
    let ranges = Ranges(vec![real(1.0, 0.0, 4.0); 2]);
    for size in [1e-6, 1.0, 1e6] {
        let loss = |x: &[f64]| size * ((x[0] - 2.7).powi(2) + 3.0 * (x[1] - 0.6).powi(2));
        assert_within(ranges.by_scores(500, size, loss).iter().map(|loss| loss / size).collect(), 0.03);
    }
}

#[test]
fn a_huge_penalty_does_not_drown_the_other_scores() {
    let loss = |x: &[f64]| if x[0] > 3.6 { 1e9 } else { (x[0] - 2.7).powi(2) + 3.0 * (x[1] - 0.6).powi(2) };
    assert_within(Ranges(vec![real(1.0, 0.0, 4.0); 2]).by_scores(1000, 0.3, loss), 0.05);
}

#[test]
fn exact_scores_find_a_sharp_top_and_a_curved_valley() {
    let ranges = Ranges(vec![real(-1.0, -2.0, 2.0); 2]);
    assert_within(ranges.by_scores(500, 0.0, |x| (x[0] - 1.234).abs() + (x[1] + 0.5).abs()), 0.01);
    assert_within(
        ranges.by_scores(2000, 0.0, |x| (1.0 - x[0]).powi(2) + 100.0 * (x[1] - x[0] * x[0]).powi(2)),
        0.05,
    );
    assert_within(ranges.by_scores(100, 0.0, |x| 4.0 - x[0] + x[1]), 0.0);
}

#[test]
fn exact_scores_stay_at_the_top_however_long_the_run() {
    let bowl = |x: &[f64]| (x[0] - 3.0).powi(2) + 2.0 * (x[1] - 1.0).powi(2);
    let mesa = |x: &[f64]| (bowl(x) - 0.1).max(0.0);
    for (axis, loss) in [
        (whole(2.0, 0.0, 4.0), &bowl as &dyn Fn(&[f64]) -> f64),
        (real(2.0, 0.0, 4.0), &bowl),
        (real(2.0, 0.0, 4.0), &mesa),
    ] {
        let ranges = Ranges(vec![axis; 2]);
        let (_, state) = ranges.tune(10_000, 1, &|pair, _| pair.map(|x| -loss(x)));
        for point in state.path().into_iter().skip(10) {
            assert!(
                loss(&ranges.values(&Genes::from_reals(point.genes))) < 1e-4,
                "{axis:?} at {}",
                point.trials
            );
        }
    }
}

#[test]
fn results_that_say_nothing_leave_the_start_alone() {
    let ranges = Ranges(vec![real(0.3, 0.0, 1.0), whole(2.0, 0.0, 5.0)]);
    for result in [f64::NAN, 7.0] {
        assert_eq!(ranges.tune(100, 1, &|_, _| [result; 2]).0, [0.3, 2.0]);
    }
}

#[test]
fn shared_results_count_once_and_must_fit() {
    let ranges = Ranges(vec![real(0.3, 0.0, 1.0)]);
    let results = |pair: [&[f64]; 2], _: &mut Rng| pair.map(|x| x[0]);
    let (_, mut state) = ranges.tune(10, 1, &results);
    let trials = |ranges: &Ranges, games| Some(ranges.tune(games, 2, &results).1.own_trials());
    for games in [20, 40, 30] {
        state.share("other".to_owned(), trials(&ranges, games));
    }
    state.share("wider".to_owned(), trials(&Ranges(vec![ranges.0[0]; 2]), 20));
    assert_eq!(state.shared_trials(), 20);
}
