//! Whether the champion is better than the start, and the sentence that says so.

use arena::Summary;
use arena::stats::Estimate;
use base::text::{grouped, listed};

use crate::verdict::{Outcome, Test};

pub const NO_EVIDENCE: &str = "There is no evidence of improvement";
/// A champion may lose to the start by this much, if it does better against an opponent that it was bred for.
const NARROW_LOSS: f64 = 0.1;

/// A test, and the start's score against the same opponent if it has played there.
pub type Compared<'a> = (&'a Test, Option<Estimate>);

/// The first test is against the start.
pub fn sum_up(tests: &[Compared<'_>], sides: usize, is_the_start: bool) -> (Outcome, String) {
    let against_start = tests[0].0;
    let Summary { estimate, independent_games, counts, .. } = against_start.result;
    let even = 1.0 / sides as f64;
    let (lead, score) = match against_start.difference {
        Some(gain) => {
            (gain, format!("the champion scores {} the start on the same dice", more_or_less(gain)))
        }
        None => (
            Estimate { score: estimate.score - even, low: estimate.low - even, high: estimate.high - even },
            format!("the champion scores {estimate} against the start, where an equal would score {even:.3}"),
        ),
    };
    let opponents = |test: &dyn Fn(&Test, Estimate) -> bool| -> Vec<String> {
        let found = tests[1..].iter().filter(|(own, start)| start.is_some_and(|start| test(own, start)));
        found.map(|(own, _)| own.opponent.clone()).collect()
    };
    let gained = opponents(&|own, start| own.result.estimate.low > start.high);
    let gained_as_bred = opponents(&|own, start| own.trained_against && own.result.estimate.low > start.high);
    let lost = opponents(&|own, start| own.result.estimate.high < start.low);
    let is_broken =
        tests.iter().any(|(test, _)| 2 * test.result.counts.forfeits[0] > test.result.counts.games);

    let kept = "The start is kept as the run's player.";
    let (outcome, mut summary) = if is_the_start {
        (Outcome::NoEvidence, format!("{NO_EVIDENCE}: nothing beat the start, so it is kept."))
    } else if lead.high < 0.0 && (gained_as_bred.is_empty() || lead.score < -NARROW_LOSS) {
        (Outcome::Worse, format!("Worse: {score}. {kept}"))
    } else if lead.high < 0.0 {
        let sentence = format!(
            "{NO_EVIDENCE}: {score}. It does better than the start against {}, which it was bred for.",
            listed(&gained_as_bred)
        );
        (Outcome::NoEvidence, sentence)
    } else if lead.low <= 0.0 && gained.is_empty() && !lost.is_empty() {
        (
            Outcome::Worse,
            format!("Worse: the champion scores less than the start does against {}. {kept}", listed(&lost)),
        )
    } else if is_broken {
        (Outcome::NoEvidence, format!("{NO_EVIDENCE}: {score}, but it does not finish its games."))
    } else if lead.low > 0.0 && lost.is_empty() {
        (Outcome::Improved, format!("Improved: {score}."))
    } else if lead.low > 0.0 {
        (
            Outcome::Improved,
            format!("Improved: {score}. But it scores less than the start does against {}.", listed(&lost)),
        )
    } else if independent_games * 20 < counts.games {
        (
            Outcome::NoEvidence,
            format!("{NO_EVIDENCE}: {score}, and only {independent_games} of the games were different."),
        )
    } else {
        (Outcome::NoEvidence, format!("{NO_EVIDENCE}: {score}."))
    };
    summary += &faults(tests);
    (outcome, summary)
}

/// A difference in score, as in "2.000 (1.000 to 3.000) less than".
fn more_or_less(gain: Estimate) -> String {
    if gain.score >= 0.0 {
        return format!("{gain} more than");
    }
    format!("{} less than", Estimate { score: -gain.score, low: -gain.high, high: -gain.low })
}

/// A sentence for each kind of game that was not played out.
fn faults(tests: &[Compared<'_>]) -> String {
    let of = |count: u64, games: u64| format!("{} of {}", grouped(count), grouped(games));
    let counts = || tests.iter().map(|(test, _)| test.result.counts);
    let games = counts().map(|counts| counts.games).sum();
    let mut text = String::new();
    let forfeited: u64 = counts().map(|counts| counts.forfeits[0]).sum();
    if forfeited > 0 {
        text += &format!(" The champion forfeited {} games.", of(forfeited, games));
    }
    let with_start = tests[0].0.result.counts;
    if with_start.forfeits[1] > 0 {
        text += &format!(" The start forfeited {} games.", of(with_start.forfeits[1], with_start.games));
    }
    let capped: u64 = counts().map(|counts| counts.capped).sum();
    if capped > 0 {
        text += &format!(" {} games were capped at the limit on length.", of(capped, games));
    }
    text
}

#[cfg(test)]
mod tests {
    use arena::Counts;

    use super::*;

    fn near(score: f64) -> Estimate {
        Estimate { score, low: score - 0.05, high: score + 0.05 }
    }

    fn test(opponent: &str, score: f64, counts: Counts) -> Test {
        let counts = Counts { games: 200, ..counts };
        Test::new(
            opponent,
            Summary { counts, distinct_games: 200, independent_games: 200, estimate: near(score) },
        )
    }

    fn judged(against_start: f64, other: Test, start_score: f64) -> (Outcome, String) {
        let start = test("start", against_start, Counts::default());
        sum_up(&[(&start, None), (&other, Some(near(start_score)))], 2, false)
    }

    #[test]
    fn a_champion_that_forfeits_its_games_has_not_improved() {
        let (outcome, summary) =
            judged(0.9, test("random", 0.0, Counts { forfeits: [200, 0], ..Counts::default() }), 0.0);
        assert_eq!(outcome, Outcome::NoEvidence);
        assert!(summary.contains("forfeited 200 of 400 games"), "{summary}");
    }

    #[test]
    fn capped_games_are_in_the_sentence() {
        let (outcome, summary) =
            judged(0.9, test("random", 0.8, Counts { capped: 30, ..Counts::default() }), 0.5);
        assert!(outcome == Outcome::Improved && summary.contains("30 of 400 games were capped"), "{summary}");
    }

    #[test]
    fn worse_needs_a_loss_that_no_gain_makes_up_for() {
        let swh = |score| test("swh", score, Counts::default());
        assert_eq!(judged(0.3, swh(0.5), 0.5).0, Outcome::Worse);
        assert_eq!(judged(0.5, swh(0.3), 0.6).0, Outcome::Worse);
        assert_eq!(judged(0.48, swh(0.5), 0.52).0, Outcome::NoEvidence);
        assert_eq!(judged(0.3, Test { trained_against: true, ..swh(0.9) }, 0.5).0, Outcome::Worse);
        assert_eq!(judged(0.43, Test { trained_against: true, ..swh(0.9) }, 0.5).0, Outcome::NoEvidence);
        assert!(judged(0.7, swh(0.3), 0.6).1.contains("less than the start does against swh"));
    }
}
