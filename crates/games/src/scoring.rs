//! What the seats' scores mean for one seat: its lead, and its share of the win.

use base::{Result, refuse};

use crate::{MAX_SEATS, Scores};

/// How scores become results. A *side* is a team, or a seat where there are no teams.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scoring {
    /// How many teams there are, or 0, and the team of each seat.
    teams: u8,
    team_of: [u8; MAX_SEATS],
    /// The most that a side can win or lose where scores are amounts, or else 0.
    stakes: f64,
}

impl Scoring {
    pub(crate) fn with_teams(mut self, teams: &[Vec<usize>], seats: usize) -> Result<Self> {
        let mut members = teams.concat();
        members.sort_unstable();
        let are_alike = teams.len() > 1 && teams.iter().all(|team| team.len() == teams[0].len());
        if !are_alike || seats > MAX_SEATS || !members.into_iter().eq(0..seats) {
            refuse!("give two teams or more, all of one size, with each of the {seats} seats in just one");
        }
        for (team, members) in (0..).zip(teams) {
            members.iter().for_each(|&seat| self.team_of[seat] = team);
        }
        Ok(Self { teams: teams.len() as u8, ..self })
    }

    pub(crate) fn with_stakes(self, stakes: f64, seats: usize) -> Result<Self> {
        if seats == 1 {
            refuse!("with one seat the score is already an amount; leave this out");
        } else if !(stakes > 0.0 && stakes < 1e15) {
            refuse!("give the most that can be won or lost in a game, as a number above 0");
        }
        Ok(Self { stakes, ..self })
    }

    #[inline(always)]
    pub fn stakes(self) -> Option<f64> {
        (self.stakes > 0.0).then_some(self.stakes)
    }

    #[inline(always)]
    pub fn sides(self, seats: usize) -> usize {
        if self.teams == 0 { seats } else { self.teams.into() }
    }

    #[inline(always)]
    pub fn side_of(self, seat: usize) -> usize {
        if self.teams == 0 { seat } else { self.team_of[seat].into() }
    }

    /// Whether two seats are on one side.
    #[inline(always)]
    pub fn are_allies(self, one: usize, other: usize) -> bool {
        self.side_of(one) == self.side_of(other)
    }

    /// Calls `judge` with the score of each side, and the side of `seat`.
    #[inline(always)]
    fn by_sides(self, scores: &[f64], seat: usize, judge: impl FnOnce(&[f64], usize) -> f64) -> f64 {
        if self.teams == 0 {
            return judge(scores, seat);
        }
        let mut totals = Scores::default();
        scores.iter().enumerate().for_each(|(member, score)| totals[self.side_of(member)] += score);
        judge(&totals[..self.teams.into()], self.side_of(seat))
    }

    /// How far a seat's side is ahead of the best other.
    pub fn lead(self, scores: &[f64], seat: usize) -> f64 {
        self.by_sides(scores, seat, lead)
    }

    /// The share of first place that a seat's side takes, whatever the stakes.
    #[inline(always)]
    pub fn first_place(self, scores: &[f64], seat: usize) -> f64 {
        self.by_sides(scores, seat, share)
    }

    /// What a seat plays for: its side's amount where there are stakes, and otherwise its share of first place.
    pub fn payoff(self, scores: &[f64], seat: usize) -> f64 {
        match self.stakes() {
            Some(_) => self.by_sides(scores, seat, |totals, side| totals[side]),
            None => self.first_place(scores, seat),
        }
    }

    /// The payoff of a game that was stopped before its end.
    pub fn payoff_if_capped(self, scores: &[f64]) -> f64 {
        match scores {
            [only] => *only,
            _ if self.stakes > 0.0 => 0.0,
            _ => 1.0 / self.sides(scores.len()) as f64,
        }
    }

    /// A seat's result in a match, from 0 to 1, or with one seat its score. The sides' results add up to 1.
    ///
    /// With stakes it rises evenly with what the side wins beyond the mean of all sides.
    #[inline(always)]
    pub fn share(self, scores: &[f64], seat: usize) -> f64 {
        if self.stakes == 0.0 {
            return self.first_place(scores, seat);
        }
        self.by_sides(scores, seat, |totals, side| {
            let sides = totals.len() as f64;
            let excess = totals[side] - totals.iter().sum::<f64>() / sides;
            (1.0 / sides + excess / (2.0 * self.stakes * (sides - 1.0))).clamp(0.0, 1.0)
        })
    }

    /// The amount beyond the mean of all sides that a share stands for, where there are stakes.
    pub fn amount(self, share: f64, seats: usize) -> Option<f64> {
        let sides = self.sides(seats) as f64;
        self.stakes().map(|stakes| (share - 1.0 / sides) * 2.0 * stakes * (sides - 1.0))
    }
}

/// How far `seat` is ahead of the best other seat. With one seat, its score.
#[inline]
pub fn lead(scores: &[f64], seat: usize) -> f64 {
    let others = scores.iter().enumerate().filter(|&(other, _)| other != seat).map(|(_, &score)| score);
    scores[seat] - others.reduce(f64::max).unwrap_or(0.0)
}

/// The share of first place that `seat` takes. With one seat, its score.
#[inline]
pub fn share(scores: &[f64], seat: usize) -> f64 {
    match scores {
        [only] => *only,
        [first, second] => {
            // The common case has no branch on the result, which a processor cannot predict.
            let first_seats_result = f64::from(first > second) - f64::from(first < second);
            let sign = if seat == 0 { 1.0 } else { -1.0 };
            0.5 + 0.5 * first_seats_result * sign
        }
        _ if lead(scores, seat) < 0.0 => 0.0,
        _ => {
            let winners = scores.iter().filter(|&&score| score == scores[seat]).count();
            1.0 / winners as f64
        }
    }
}

/// A lead made wider by the winner's bonus. A draw stays a draw.
#[inline(always)]
pub fn with_bonus(lead: f64, bonus: f64) -> f64 {
    if lead == 0.0 { 0.0 } else { lead + bonus.copysign(lead) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_place_is_shared() {
        let shares = |scores: &[f64]| (0..scores.len()).map(|seat| share(scores, seat)).collect::<Vec<_>>();
        assert_eq!(shares(&[40.0, 24.0]), [1.0, 0.0]);
        assert_eq!(shares(&[7.0, 1.0, 7.0]), [0.5, 0.0, 0.5]);
        assert_eq!(shares(&[12.0]), [12.0]);
    }

    #[test]
    fn partners_win_by_the_sum_of_their_scores() {
        let scoring = Scoring::default().with_teams(&[vec![0, 2], vec![1, 3]], 4).unwrap();
        assert_eq!([0, 1, 2, 3].map(|seat| scoring.share(&[4.0, 3.0, 0.0, 2.0], seat)), [0.0, 1.0, 0.0, 1.0]);
        assert!(Scoring::default().with_teams(&[vec![0], vec![1, 2]], 3).is_err());
    }

    #[test]
    fn a_share_of_the_stakes_gives_back_its_amount() {
        let scoring = Scoring::default().with_stakes(10.0, 3).unwrap();
        let amounts = [10.0, -7.0, -3.0];
        let shares = [0, 1, 2].map(|seat| scoring.share(&amounts, seat));
        assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-12);
        for (share, amount) in shares.into_iter().zip(amounts) {
            assert!((scoring.amount(share, 3).unwrap() - amount).abs() < 1e-12);
        }
    }
}
