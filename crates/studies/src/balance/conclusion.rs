//! What a survey shows about the game, and no more than its games support.
//!
//! A seat is named only if the strongest players agree on it, and if its lead does not fade as they get stronger.

use arena::stats::{Estimate, Z95};
use base::text::{counted, listed, percent};
use games::Description;
use serde::Serialize;

use crate::balance::cross_play::MIN_FOR_SPREAD;
use crate::balance::figures;
use crate::balance::first_moves::FirstMoves;
use crate::balance::measurement::Measurement;
use crate::balance::stakes;

/// A seat within this much of an even share counts as fair.
const TOLERANCE: f64 = 0.05;
/// With more than this share of the games forfeited, nothing is concluded.
const MAX_FORFEITED: f64 = 0.05;
/// A game is a draw from this share of drawn games, and from the lower share may be one.
const DRAWN: f64 = 0.8;
const OFTEN_DRAWN: f64 = 0.4;
/// A seat's lead must be this many standard errors, so that a fair game is wrongly called unfair once in 100.
const PROOF: f64 = 2.6;
/// Without dice perfect play gives a seat all or nothing, so a modest lead may be a habit of imperfect players. It
/// counts once its interval has come this share of the way from an even score to winning every game.
const CONVINCING: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Advantage,
    Fair,
    Draw,
    Unclear,
}

#[derive(Clone, Debug, Serialize)]
pub struct Conclusion {
    pub game: String,
    pub kind: Kind,
    /// The seat with the advantage, counting from 0.
    pub seat: Option<usize>,
    pub seat_name: Option<String>,
    /// Whether the solver proved it.
    pub proven: bool,
    /// The finding in a sentence.
    pub headline: String,
    /// What it rests on, or why there is none.
    pub reasons: Vec<String>,
}

/// All that a conclusion rests on.
pub struct Grounds<'a> {
    pub about: &'a Description,
    /// Random play first, then other players against themselves.
    pub baselines: &'a [Measurement],
    /// The stages of the panel, the weakest first.
    pub stages: &'a [Measurement],
    pub perfect: Option<&'a Measurement>,
    pub first_moves: &'a FirstMoves,
    /// Where the first seat is ahead, the answers to its usual opening.
    pub replies: &'a FirstMoves,
    /// The members of the panel whose games do not count.
    pub left_out: Vec<String>,
    pub is_bred: bool,
    /// A simple player that beats the best bred one, and that one's score against it.
    pub outplayed: Option<(String, Estimate)>,
}

/// A kind of conclusion with its seat and its sentence, and the reason where it is unclear.
struct Finding(Kind, Option<usize>, String, Option<String>);

impl Conclusion {
    pub fn summary(&self) -> String {
        [std::slice::from_ref(&self.headline), &self.reasons].concat().join(" ")
    }
}

pub fn conclude(grounds: &Grounds<'_>) -> Conclusion {
    let Finding(kind, seat, headline, doubt) = match grounds.perfect {
        Some(perfect) => grounds.proven(perfect),
        None if grounds.about.seats.len() == 1 => grounds.whether_skill_matters(),
        None => grounds.fairness(),
    };
    let mut reasons = Vec::from_iter(doubt);
    if grounds.about.seats.len() > 1 {
        reasons.push(grounds.evidence(seat));
        reasons.extend(grounds.amount(seat));
        reasons.push(grounds.trend(seat));
    }
    reasons.extend(grounds.caveats());
    let seat_name = seat.map(|seat| grounds.about.seats[seat].clone());
    let proven = grounds.perfect.is_some();
    Conclusion { game: grounds.about.spec.clone(), kind, seat, seat_name, proven, headline, reasons }
}

impl Grounds<'_> {
    fn top(&self) -> &Measurement {
        &self.stages[self.stages.len() - 1]
    }

    fn even(&self) -> f64 {
        self.about.even_share()
    }

    fn tolerance(&self) -> f64 {
        TOLERANCE * stakes::swing(self.about)
    }

    /// Whether even perfect play has no one result.
    fn has_luck(&self) -> bool {
        self.about.has_dice || self.about.has_secrets()
    }

    fn proven(&self, perfect: &Measurement) -> Finding {
        let top = self.top();
        let seat = perfect.best_seat();
        let is_draw = perfect.draws > 0;
        let found = if is_draw { top.share_of(top.draws) } else { top.seats[seat].score };
        let doubt =
            (found < DRAWN).then(|| "That is proven, but the players below often miss it.".to_owned());
        if is_draw {
            return Finding(Kind::Draw, None, "With perfect play, the game is a draw.".to_owned(), doubt);
        }
        Finding(
            Kind::Advantage,
            Some(seat),
            format!("With perfect play, {} wins.", self.about.seats[seat]),
            doubt,
        )
    }

    /// A game for one seat cannot be unfair, but it can be all luck.
    fn whether_skill_matters(&self) -> Finding {
        let weak = self.baselines[0].seats[0];
        let others = self.baselines[1..].iter().chain([self.top()]).map(|level| level.seats[0]);
        let strong = others.max_by(|a, b| a.low.total_cmp(&b.low)).unwrap_or(weak);
        let finding =
            if strong.low > weak.high { "Skill matters" } else { "There is no evidence that skill matters" };
        let headline =
            format!("{finding}: the strongest players score {strong:.2}, and random play scores {weak:.2}.");
        Finding(Kind::Fair, None, headline, None)
    }

    fn fairness(&self) -> Finding {
        let top = self.top();
        let unclear = |why: String| {
            Finding(Kind::Unclear, None, "It is unclear whether the game is fair.".to_owned(), Some(why))
        };
        if top.share_of(top.forfeits) > MAX_FORFEITED {
            return unclear(format!(
                "{} of the games were forfeited; use players that finish their games.",
                top.forfeits
            ));
        }
        if top.share_of(top.capped) >= 0.5 {
            return unclear("Most games never end; the rules need a way to force an end.".to_owned());
        }
        if let Some((rival, score)) = &self.outplayed {
            return unclear(format!(
                "The bred players are still weak, and all the figures are theirs: the best takes only {} of the points against {rival}. Give more --time, or stronger players with --with.",
                percent(score.score)
            ));
        }
        let drawn = top.share_of(top.draws);
        if drawn >= DRAWN {
            let headline =
                format!("Between strong players the game is a draw: {} of games were drawn.", percent(drawn));
            return Finding(Kind::Draw, None, headline, None);
        }
        let seat = top.best_seat();
        let best = top.seats[seat];
        let name = &self.about.side_name(seat);
        let is_ahead = best.score - PROOF / Z95 * (best.score - best.low) > self.even();
        if let Some(why) = self.disagreement(seat).or_else(|| self.doubt(seat).filter(|_| is_ahead)) {
            return unclear(why);
        }
        if is_ahead {
            let headline = match best.score {
                0.95.. => format!("{name} wins nearly every game between strong players."),
                score if score < self.even() + self.tolerance() => format!("{name} has a small advantage."),
                _ => format!("{name} has an advantage."),
            };
            let headline = headline.replacen("the team of", "The team of", 1);
            return Finding(Kind::Advantage, Some(seat), headline, None);
        }
        let is_near_even = |seat: &Estimate| {
            seat.low > self.even() - self.tolerance() && seat.high < self.even() + self.tolerance()
        };
        if top.seats.iter().all(is_near_even) {
            let amount = self.about.scoring.amount(self.even() + self.tolerance(), top.seats.len());
            let margin = amount.map_or(percent(TOLERANCE), |amount| format!("{amount:.2} a game"));
            let headline = format!(
                "Between strong players the game is fair: every seat is within {margin} of a fair share."
            );
            return Finding(Kind::Fair, None, headline, None);
        }
        unclear("No seat is shown to be ahead, but the results leave room for one to be. More --time would narrow them.".to_owned())
    }

    /// Why it matters which player one asks, if it does.
    fn disagreement(&self, seat: usize) -> Option<String> {
        let players = &self.top().players;
        let score = |index: &usize| players[*index].seats[seat];
        let lowest = (0..players.len()).min_by(|a, b| score(a).high.total_cmp(&score(b).high))?;
        let highest = (0..players.len()).max_by(|a, b| score(a).low.total_cmp(&score(b).low))?;
        // Among several players one interval may miss by chance, so only a wide miss counts.
        let margin = self.tolerance() / 2.0;
        (score(&lowest).high < self.even() - margin && score(&highest).low > self.even()).then(|| {
            format!(
                "The players disagree: {} scores {} when {} plays every seat, and {} when {} does.",
                self.about.seats[seat],
                percent(score(&highest).score),
                players[highest].player,
                percent(score(&lowest).score),
                players[lowest].player,
            )
        })
    }

    /// Why a seat that is ahead at the last stage may not be with better play.
    fn doubt(&self, seat: usize) -> Option<String> {
        let name = &self.about.seats[seat];
        let top = self.top();
        let now = top.seats[seat];
        if let [.., before, _] = self.stages {
            let before = before.seats[seat];
            // With dice a small lead needs all the games of the last stage to show.
            let hoped = if self.has_luck() { before.high } else { before.score };
            if hoped <= self.even() {
                return Some(format!(
                    "{name} is ahead now, but was not when the players were a little weaker, and the lead may change sides again."
                ));
            }
            let fall = before.score - now.score;
            if fall > Z95 * libm::hypot(before.error(), now.error()) && fall > now.score - self.even() {
                return Some(format!(
                    "{name} is ahead, but its lead shrinks fast as the players get stronger."
                ));
            }
        }
        // A mixed strategy cannot be refuted by one first move, which the others would then expect.
        if let Some(best) =
            self.first_moves.refutation(seat, self.even()).filter(|_| !self.about.has_secrets())
        {
            let mover = &self.about.seats[self.first_moves.seat];
            return Some(format!(
                "{name} is ahead, but {mover} is when it opens with {}, which the players overlook.",
                best.name
            ));
        }
        if let Some(best) = self.replies.refutation(seat, self.even()) {
            return Some(format!(
                "{name} is ahead, but {} is when it answers the usual {} with {}, which the players overlook.",
                self.about.seats[self.replies.seat],
                self.replies.after.join(", "),
                best.name
            ));
        }
        if self.has_luck() {
            return None;
        }
        let drawn = top.share_of(top.draws);
        if drawn >= OFTEN_DRAWN {
            return Some(format!(
                "{name} has the better of it, but {} of games are drawn, and better players might draw them all.",
                percent(drawn)
            ));
        }
        (now.low < self.even() + CONVINCING * (1.0 - self.even())).then(|| {
            format!("{name} is ahead among these players, but in a game without dice so modest a lead can change sides with better play.")
        })
    }

    fn evidence(&self, seat: Option<usize>) -> String {
        let top = self.top();
        let seat = seat.unwrap_or(top.best_seat());
        let players = match self.is_bred {
            true => format!("{} that were bred apart", counted(top.players.len() as u64, "player")),
            false => {
                let counted = top.players.iter().filter(|player| !self.left_out.contains(&player.player));
                listed(&counted.map(|player| player.player.clone()).collect::<Vec<_>>())
            }
        };
        format!(
            "In {} played by {players}, {} takes {} of the points, where a fair share is {}.",
            counted(top.games, "game"),
            self.about.seats[seat],
            figures::range(top.seats[seat], top.seats.len()),
            percent(self.even())
        )
    }

    /// Where there are stakes, what the seat's share of the points stands for.
    fn amount(&self, seat: Option<usize>) -> Option<String> {
        let seat = seat.unwrap_or(self.top().best_seat());
        let amount = arena::matches::amount(self.about, self.top().seats[seat])?;
        Some(format!("The points are shares of the stakes, so it wins {amount} a game."))
    }

    fn trend(&self, seat: Option<usize>) -> String {
        let seat = seat.unwrap_or(self.top().best_seat());
        let scores: Vec<String> = self.stages.iter().map(|stage| percent(stage.seats[seat].score)).collect();
        format!(
            "In random play it takes {}, and from the weakest players to the strongest it takes {}.",
            percent(self.baselines[0].seats[seat].score),
            listed(&scores)
        )
    }

    fn caveats(&self) -> Vec<String> {
        let top = self.top();
        let mut caveats = Vec::new();
        for level in self.baselines.iter().filter(|level| level.forfeits > 0) {
            caveats.push(format!(
                "When every seat is {}, {} of the games were forfeited.",
                level.player, level.forfeits
            ));
        }
        if top.capped > 0 {
            caveats.push(format!(
                "{} hit the limit on length, and counted as drawn.",
                counted(top.capped, "game")
            ));
        }
        if !self.left_out.is_empty() {
            caveats.push(format!(
                "Left out, as far weaker than the best or for forfeits: {}.",
                listed(&self.left_out)
            ));
        }
        let kept = top.players.iter().filter(|player| !self.left_out.contains(&player.player)).count();
        if kept < MIN_FOR_SPREAD && self.perfect.is_none() {
            let mend = if self.is_bred {
                "More --time may bring the others up"
            } else {
                "Without --with, several are bred"
            };
            caveats.push(format!(
                "This rests on only {}, and may show a habit of play. {mend}.",
                counted(kept as u64, "player")
            ));
        }
        caveats
    }
}

#[cfg(test)]
mod tests {
    use games::{Contents, Description};

    use super::*;
    use crate::balance::cross_play::tests::simulated;
    use crate::balance::first_moves::FirstMove;
    use crate::balance::measurement::SelfPlay;

    type Odds<'a> = &'a dyn Fn(usize, usize) -> f64;

    fn conclusion(has_dice: bool, rounds: usize, seed: u64, stages: &[Odds<'_>]) -> Conclusion {
        with_replies(has_dice, rounds, seed, stages, &FirstMoves::default())
    }

    fn with_replies(
        has_dice: bool,
        rounds: usize,
        seed: u64,
        stages: &[Odds<'_>],
        replies: &FirstMoves,
    ) -> Conclusion {
        let seats = vec!["Red".to_owned(), "Blue".to_owned()];
        let about = Description {
            seats,
            has_dice,
            ..Description::new("test", Vec::new(), Contents::counts(Vec::new()), 10)
        };
        let stage = |(index, odds): (usize, &Odds<'_>)| {
            let games = simulated(rounds, 100 * seed + index as u64, odds);
            let players = (0..6).map(|number| SelfPlay::of(&format!("player {number}"), number, &games, 2));
            Measurement { players: players.collect(), ..Measurement::of(&about, "trained", &games) }
        };
        let stages: Vec<Measurement> = stages.iter().enumerate().map(stage).collect();
        conclude(&Grounds {
            about: &about,
            baselines: &stages[..1],
            stages: &stages,
            perfect: None,
            first_moves: &FirstMoves::default(),
            replies,
            left_out: Vec::new(),
            is_bred: true,
            outplayed: None,
        })
    }

    #[track_caller]
    fn is_unclear(conclusion: &Conclusion, why: &str) {
        assert!(
            conclusion.kind == Kind::Unclear && conclusion.summary().contains(why),
            "{}",
            conclusion.summary()
        );
    }

    #[test]
    fn a_lead_that_all_share_and_that_grows_is_named() {
        let found = conclusion(false, 15, 1, &[&|_, _| 0.35, &|_, _| 0.2, &|_, _| 0.1]);
        assert_eq!(
            (found.kind, found.seat, found.headline.as_str()),
            (Kind::Advantage, Some(1), "Blue has an advantage.")
        );
    }

    #[test]
    fn one_players_habit_is_not_a_fact_about_the_game() {
        let habits = |a: usize, b: usize| if a < 2 && b < 2 { 0.1 } else { 0.85 };
        is_unclear(&conclusion(false, 30, 1, &[&habits, &habits]), "The players disagree");
    }

    #[test]
    fn a_lead_that_rests_on_an_overlooked_answer_is_not_named() {
        let mut replies = FirstMoves::default();
        (replies.seat, replies.is_the_start, replies.after) = (1, true, vec!["c2".to_owned()]);
        let score = Estimate { score: 0.9, low: 0.8, high: 0.95 };
        let name = "swap".to_owned();
        replies.moves.push(FirstMove {
            class: name.clone(),
            name,
            cell: None,
            score,
            games: 72,
            is_worse: false,
        });
        let found = with_replies(false, 10, 1, &[&|_, _| 0.9, &|_, _| 0.9], &replies);
        is_unclear(&found, "Blue is when it answers the usual c2 with swap");
    }

    #[test]
    fn a_modest_lead_counts_only_with_dice() {
        let modest: Odds<'_> = &|_, _| 0.41;
        is_unclear(&conclusion(false, 200, 1, &[modest, modest]), "can change sides");
        assert_eq!(conclusion(true, 200, 1, &[modest, modest]).seat, Some(1));
    }

    #[test]
    fn a_lead_that_has_just_changed_sides_or_is_fading_is_not_named() {
        is_unclear(&conclusion(false, 30, 1, &[&|_, _| 0.2, &|_, _| 0.8]), "but was not when");
        is_unclear(&conclusion(true, 200, 1, &[&|_, _| 0.9, &|_, _| 0.6]), "shrinks");
    }

    #[test]
    fn a_fair_game_is_called_fair_and_seldom_unfair() {
        let kinds: Vec<Kind> =
            (0..200).map(|seed| conclusion(true, 150, seed, &[&|_, _| 0.5]).kind).collect();
        let count = |kind| kinds.iter().filter(|&&found| found == kind).count();
        assert!(count(Kind::Advantage) <= 4 && count(Kind::Fair) >= 130, "{kinds:?}");
    }
}
