//! A league's results, added up.

use arena::stats::rating::Pairing;
use arena::{MoveTimes, Tally};
use search::Incident;

use super::played::Played;
use super::venue::Venue;
use crate::rating::Standings;

/// All of one player's games.
#[derive(Clone, Default)]
pub struct Record {
    /// Its member's place in the charter.
    pub member: usize,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// A referee's bots have none.
    pub times: Option<MoveTimes>,
    pub incidents: Vec<Incident>,
}

pub struct Table {
    /// Those who are present, in the order of the charter. The standings number them in the same way.
    pub records: Vec<Record>,
    pub standings: Standings,
    /// How many games count, and how many of those were played earlier.
    pub games: u64,
    pub stored_games: u64,
    /// The stored games beyond those that were asked for.
    pub surplus: u64,
    /// The games that do not count, because one in their set has no result.
    pub uncounted: u64,
}

/// The sums of a table, while sets are added.
pub(super) struct Sums {
    pub tallies: Vec<([usize; 2], Tally)>,
    times: Vec<Option<MoveTimes>>,
}

impl Sums {
    pub fn new(members: usize, pairings: &[[usize; 2]], seats: usize) -> Self {
        Self {
            tallies: pairings.iter().map(|&pair| (pair, Tally::new(seats))).collect(),
            times: vec![None; members],
        }
    }

    pub fn add(&mut self, set: &[Played], venue: &Venue<'_>) {
        let (pair, tally) = &mut self.tallies[set[0].pairing];
        tally.add(&set.iter().map(|game| game.result(venue.scoring())).collect::<Vec<_>>());
        for times in set.iter().filter_map(|game| game.times) {
            for (&member, times) in pair.iter().zip(times) {
                self.times[member].get_or_insert_default().merge(times);
            }
        }
    }

    /// The records and the standings of the members who are present. `incidents` gives those of a member.
    pub fn finish(
        self,
        venue: &Venue<'_>,
        incidents: impl Fn(usize) -> Vec<Incident>,
    ) -> (Vec<Record>, Standings) {
        let present: Vec<usize> = (0..self.times.len()).filter(|&member| venue.has(member)).collect();
        let record = |&member: &usize| Record {
            member,
            times: self.times[member],
            incidents: incidents(member),
            ..Record::default()
        };
        let mut records: Vec<Record> = present.iter().map(record).collect();
        let mut pairings = Vec::new();
        for (pair, tally) in self.tallies {
            let [Ok(a), Ok(b)] = pair.map(|member| present.binary_search(&member)) else { continue };
            let result = tally.summary();
            let counts = result.counts;
            for (player, wins, losses) in [(a, counts.wins, counts.losses), (b, counts.losses, counts.wins)] {
                records[player].wins += wins;
                records[player].draws += counts.draws;
                records[player].losses += losses;
            }
            pairings.push(Pairing { players: [a, b], result });
        }
        (records, Standings::of(present.len(), &pairings, venue.even()))
    }
}
