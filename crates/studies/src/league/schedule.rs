//! Playing the games that a league lacks. All pairings advance together, so a league that is stopped is still even.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use arena::outside::Incidents;
use base::{Cancel, Result, Stream, parallel};
use search::Incident;

use super::charter::Charter;
use super::folder::LeagueFolder;
use super::played::{Place, Played, StoredGames};
use super::table::{Sums, Table};
use super::venue::Venue;

/// A round has about this many jobs for each thread, which keeps the wait at its end short.
const JOBS_A_THREAD: u64 = 64;
/// Where no game is stored, jobs grow to this many games.
const MAX_JOB_GAMES: u64 = 64;

pub trait Watcher: Sync {
    /// Is told how many of the games that were missing have been played.
    fn progress(&self, played: u64, missing: u64);

    /// Sees every game that counts, in order, with the members of its pairing.
    fn game(&mut self, pair: [usize; 2], game: &Played) -> Result<()>;
}

pub struct League<'a> {
    charter: &'a Charter,
    venue: &'a Venue<'a>,
    folder: Option<&'a LeagueFolder>,
    /// The games that have been played, and not yet added up.
    games: StoredGames,
    /// For each member, how much of each kind of incident in this process has been stored.
    stored_incidents: Mutex<Vec<HashMap<String, u64>>>,
}

/// Some games of one pairing, with its first player in one seat.
struct Job {
    pairing: usize,
    seat: usize,
    sets: Range<u64>,
}

impl<'a> League<'a> {
    /// `games` are those that the folder has.
    pub fn new(
        charter: &'a Charter,
        venue: &'a Venue<'a>,
        folder: Option<&'a LeagueFolder>,
        games: StoredGames,
    ) -> Self {
        let stored_incidents = Mutex::new(vec![HashMap::new(); charter.members.len()]);
        Self { charter, venue, folder, games, stored_incidents }
    }

    fn sets(&self) -> u64 {
        self.charter.games.div_ceil(self.venue.seats() as u64)
    }

    /// The pairings whose members are both present.
    fn pairings(&self) -> Vec<usize> {
        let is_present =
            |&pairing: &usize| self.charter.pairings[pairing].iter().all(|&member| self.venue.has(member));
        (0..self.charter.pairings.len()).filter(is_present).collect()
    }

    /// How many games are still to be played in the pairings that `picks` chooses.
    pub fn missing(&self, picks: impl Fn([usize; 2]) -> bool) -> u64 {
        let mut pairings = self.pairings();
        pairings.retain(|&pairing| picks(self.charter.pairings[pairing]));
        let is_needed =
            |&&(pairing, set, _): &&Place| set < self.sets() && pairings.binary_search(&pairing).is_ok();
        let needed = self.sets() * (pairings.len() * self.venue.seats()) as u64;
        needed - self.games.keys().filter(is_needed).count() as u64
    }

    /// Stores the charter, which must be done before any game is played.
    pub fn store_charter(&self) -> Result<()> {
        self.folder.map_or(Ok(()), |folder| folder.set_charter(self.charter))
    }

    /// Adds up the stored games, with the missing ones if it `plays` those.
    pub fn finish(mut self, plays: bool, watcher: &mut dyn Watcher) -> Result<Table> {
        let Self { charter, venue, .. } = self;
        let incidents = self.earlier_incidents();
        let pairings = self.pairings();
        let missing = self.missing(|_| true);
        let played = AtomicU64::new(0);
        let mut sums = Sums::new(charter.members.len(), &charter.pairings, venue.seats());
        let mut stored_games = 0;
        let jobs_a_set = (pairings.len() * venue.seats()) as u64;
        let mut first = 0;
        while first < self.sets() {
            let length = if self.folder.is_some() { 1 } else { (first / 16).clamp(1, MAX_JOB_GAMES) };
            let end = self
                .sets()
                .min(first + length * (JOBS_A_THREAD * parallel::threads() as u64).div_ceil(jobs_a_set));
            let jobs = if plays { self.jobs(&pairings, first..end, length) } else { Vec::new() };
            // The first error ends the round, where the others might each take a whole time limit.
            let failed = Cancel::never().child();
            let results = parallel::in_parallel(jobs.len(), |index| {
                if failed.is_cancelled() {
                    return Ok(Vec::new());
                }
                let job = &jobs[index];
                let games = self.play_job(job).inspect_err(|_| failed.cancel())?;
                let count = job.sets.end - job.sets.start;
                watcher.progress(played.fetch_add(count, Ordering::Relaxed) + count, missing);
                Ok(games)
            })?;
            let mut fresh: HashMap<Place, Played> =
                results.into_iter().flatten().map(|game| (game.place(), game)).collect();
            for (set, &pairing) in
                (first..end).flat_map(|set| pairings.iter().map(move |pairing| (set, pairing)))
            {
                let places = (0..venue.seats()).map(|seat| (pairing, set, seat));
                let stored = places.clone().filter(|place| !fresh.contains_key(place)).count();
                let games: Vec<Played> = places
                    .filter_map(|place| fresh.remove(&place).or_else(|| self.games.remove(&place)))
                    .collect();
                if games.len() == venue.seats() {
                    games.iter().try_for_each(|game| watcher.game(charter.pairings[pairing], game))?;
                    sums.add(&games, venue);
                    stored_games += stored as u64;
                }
            }
            first = end;
        }
        let is_surplus = |&&(pairing, ..): &&Place| pairings.binary_search(&pairing).is_ok();
        let surplus = self.games.keys().filter(is_surplus).count() as u64;
        let games = sums.tallies.iter().map(|(_, tally)| tally.games()).sum();
        let (records, standings) = sums.finish(venue, |member| {
            venue.incidents(member).into_iter().for_each(|incident| incidents[member].add(incident));
            incidents[member].list()
        });
        Ok(Table {
            records,
            standings,
            games,
            stored_games,
            surplus,
            uncounted: self.sets() * jobs_a_set - games,
        })
    }

    /// Each member's incidents in the stored games.
    fn earlier_incidents(&self) -> Vec<Incidents> {
        let incidents: Vec<Incidents> = self.charter.members.iter().map(|_| Incidents::default()).collect();
        let mut games: Vec<&Played> = self.games.values().collect();
        games.sort_by_key(|game| game.place());
        for game in games {
            for (&member, own) in self.charter.pairings[game.pairing].iter().zip(&game.incidents) {
                own.iter().for_each(|incident| incidents[member].add(incident.clone()));
            }
        }
        incidents
    }

    /// The jobs of `length` sets that are missing. Where games are stored, that length is 1.
    fn jobs(&self, pairings: &[usize], sets: Range<u64>, length: u64) -> Vec<Job> {
        let mut jobs = Vec::new();
        for set in sets.clone().step_by(length as usize) {
            for &pairing in pairings {
                let seats =
                    (0..self.venue.seats()).filter(|&seat| !self.games.contains_key(&(pairing, set, seat)));
                jobs.extend(seats.map(|seat| Job { pairing, seat, sets: set..sets.end.min(set + length) }));
            }
        }
        jobs
    }

    fn play_job(&self, Job { pairing, seat, sets }: &Job) -> Result<Vec<Played>> {
        let pair = self.charter.pairings[*pairing];
        let stream = Stream::new(self.charter.seed()).purpose("match").at(*pairing as u64);
        let mut games = Vec::new();
        for (set, result) in sets.clone().zip(self.venue.play(pair, *seat, sets.clone(), stream)?) {
            let Some(result) = result else { continue };
            let mut game = Played::new(*pairing, set, self.venue.seats(), result);
            if let Some(folder) = self.folder {
                self.venue.game().map_or(Ok(()), |rules| game.spell(rules))?;
                let mut stored = self.stored_incidents.lock().unwrap_or_else(PoisonError::into_inner);
                game.incidents =
                    pair.map(|member| unstored(self.venue.incidents(member), &mut stored[member]));
                folder.add(&game)?;
            }
            games.push(game);
        }
        Ok(games)
    }
}

/// The part of a player's incidents that is not stored yet, which from now on counts as stored.
fn unstored(incidents: Vec<Incident>, stored: &mut HashMap<String, u64>) -> Vec<Incident> {
    let rest = |incident: Incident| {
        let count = incident.count - stored.insert(incident.what.clone(), incident.count).unwrap_or(0);
        (count > 0).then_some(Incident { count, ..incident })
    };
    incidents.into_iter().filter_map(rest).collect()
}
