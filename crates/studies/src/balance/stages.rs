//! The stages of a survey. In each the panel is bred further and then searches deeper, so the stages show a trend.

use std::time::{Duration, Instant};

use arena::{AnyGame, Conditions};
use base::text::counted;
use base::{Result, Stream};

use crate::balance::cross_play::{CrossPlay, Played};
use crate::balance::measurement::{Measurement, SelfPlay};
use crate::balance::panel::Panel;

/// Each stage's share of the time, and the games that its search is sized for where there are no dice.
const STAGES: [(f64, u64); 4] = [(0.035, 72), (0.075, 108), (0.19, 144), (0.45, 252)];
/// The share of the time after which they should be over.
const STAGES_END: f64 = 0.79;
/// With dice an advantage is small, and takes this many times as many games to see.
const GAMES_FOR_DICE: u64 = 12;
/// A stage plays at most this many times the games that it is sized for.
const MAX_EXTRA_GAMES: u64 = 4;
/// The shares of a stage for breeding and for choosing the search.
const BREEDING_SHARE: f64 = 0.45;
const SEARCH_TRIAL_SHARE: f64 = 0.07;
const MAX_NODES: u64 = 2_000_000;
/// Where a player is bred for longer than this, each is announced.
const WORTH_ANNOUNCING: Duration = Duration::from_secs(1);

pub struct Stages<'a> {
    pub game: &'a dyn AnyGame,
    /// When the whole survey began, and its time.
    pub began: Instant,
    pub time: Duration,
    /// The games of each stage, if not as many as there is time for.
    pub games: Option<u64>,
    /// Whether the solver has settled the game, so that the stages are only there to explain it.
    pub is_solved: bool,
    pub stream: Stream,
    pub progress: &'a dyn Fn(&str),
}

/// The games of one stage, among the members that count.
pub struct Stage {
    pub games: Vec<Played>,
    /// The strongest first.
    pub members: Vec<usize>,
    pub pace: Pace,
}

/// How long a game took at one effort.
#[derive(Clone, Copy)]
pub struct Pace {
    pub nodes: u64,
    game: Duration,
}

impl Pace {
    /// The effort at which this many games take this long. Games cost less than in proportion, so it errs low.
    pub fn nodes_for(self, games: u64, time: Duration) -> u64 {
        ((self.nodes as f64 * time.div_duration_f64(self.game) / games as f64) as u64).clamp(1, MAX_NODES)
    }
}

impl Stages<'_> {
    /// The measurement of each stage, and the whole of the last.
    pub fn play(&self, panel: &mut Panel<'_>) -> Result<(Vec<Measurement>, Stage)> {
        let mut measurements = Vec::new();
        let mut pace = None;
        let end = self.began + self.time.mul_f64(STAGES_END);
        loop {
            let index = measurements.len();
            // A stage that runs late takes that from the later ones, up to half of their time.
            let later: f64 = STAGES[index..].iter().map(|(share, _)| share).sum();
            let planned = self.time.mul_f64(STAGES[index].0);
            let left = end.saturating_duration_since(Instant::now()).mul_f64(STAGES[index].0 / later);
            let (measurement, stage) =
                self.play_stage(panel, index, left.clamp(planned / 2, planned), pace)?;
            pace = Some(stage.pace);
            measurements.push(measurement);
            if index + 1 == STAGES.len() || self.is_solved && index > 0 || is_settled(&measurements) {
                for (earlier, measurement) in measurements[..index].iter_mut().enumerate() {
                    measurement.player += &format!(", stage {}", earlier + 1);
                }
                return Ok((measurements, stage));
            }
        }
    }

    fn play_stage(
        &self,
        panel: &mut Panel<'_>,
        index: usize,
        whole: Duration,
        pace: Option<Pace>,
    ) -> Result<(Measurement, Stage)> {
        let about = self.game.description();
        let (_, least_games) = STAGES[index];
        let heading = format!("Stage {} of at most {}", index + 1, STAGES.len());
        let stream = self.stream.at(index as u64);
        let end = Instant::now() + whole;
        let mut time = whole;
        if panel.is_bred() {
            self.breed(panel, whole.mul_f64(BREEDING_SHARE), &heading)?;
            time = whole.mul_f64(1.0 - BREEDING_SHARE - SEARCH_TRIAL_SHARE);
        }

        let profile = self.game.profile()?;
        let width = (profile.afterstates / profile.decisions).ceil() as u64;
        let has_luck = about.has_dice || about.has_secrets();
        let wanted = if has_luck { GAMES_FOR_DICE * least_games } else { least_games };
        // With secrets bred players do not search.
        let searches = !(about.has_secrets() && panel.is_bred());
        let nodes_at = |pace: Pace| {
            // Dice give up games before they give up searching altogether.
            let least_search = pace.nodes_for(least_games, time).min(4 * width);
            pace.nodes_for(wanted.max(self.games.unwrap_or(0)), time).max(least_search)
        };
        let pace = match pace {
            Some(pace) => pace,
            None => self.pilot(panel, 2 * width, stream.purpose("first pilot"))?,
        };
        let modest = 1 + nodes_at(pace) / 3;
        if panel.is_bred() && searches {
            panel.try_searches(modest, whole.mul_f64(SEARCH_TRIAL_SHARE), stream.purpose("search"))?;
        }
        // Breeding and the choice of search have changed what a game costs.
        let nodes = if searches { nodes_at(self.pilot(panel, modest, stream.purpose("pilot"))?) } else { 0 };

        let players = counted(panel.members.len() as u64, "player");
        let deed =
            if searches { format!("judge {} a move", counted(nodes, "position")) } else { "play".to_owned() };
        (self.progress)(&format!("{heading}: {players} {deed}..."));
        let agents = &panel.everyone(nodes);
        let table = CrossPlay { game: self.game, agents, conditions: Conditions::new(0.0, 0), stream };
        let began = Instant::now();
        let time = end.saturating_duration_since(began).max(time * 3 / 4);
        let mut games = table.play_for(self.games, time, MAX_EXTRA_GAMES * wanted)?;
        let pace = Pace { nodes, game: began.elapsed().div_f64(games.len() as f64) };

        let members = panel.screen(&games);
        let witness = panel.witness().filter(|witness| !members.contains(witness));
        let mut heard: Vec<usize> = members.iter().copied().chain(witness).collect();
        heard.sort_unstable();
        let self_play =
            |member: usize| SelfPlay::of(&panel.members[member].name, member, &games, about.seats.len());
        let players = heard.into_iter().map(self_play).collect();
        games.retain(|game| game.is_among(&members));
        let name = if panel.is_bred() { "trained" } else { "panel" };
        let measurement = Measurement { nodes: Some(nodes), players, ..Measurement::of(about, name, &games) };
        Ok((measurement, Stage { games, members, pace }))
    }

    fn breed(&self, panel: &mut Panel<'_>, time: Duration, heading: &str) -> Result<()> {
        let each = time / panel.members.len() as u32;
        if each <= WORTH_ANNOUNCING {
            (self.progress)(&format!("{heading}: breeding the players..."));
        }
        for member in 0..panel.members.len() {
            if each > WORTH_ANNOUNCING {
                (self.progress)(&format!("{heading}: breeding {}...", panel.members[member].name));
            }
            panel.breed(member, each)?;
        }
        Ok(())
    }

    /// The pace of a few games.
    fn pilot(&self, panel: &Panel<'_>, nodes: u64, stream: Stream) -> Result<Pace> {
        let agents = &panel.everyone(nodes);
        for (_, agent) in agents {
            self.game.prepare(agent)?;
        }
        let began = Instant::now();
        let games = CrossPlay { game: self.game, agents, conditions: Conditions::new(0.0, 0), stream }
            .play_alone()?;
        Ok(Pace { nodes, game: began.elapsed().div_f64(games.len() as f64) })
    }
}

/// Whether more stages could hardly change the conclusion.
fn is_settled(stages: &[Measurement]) -> bool {
    let [.., before, last] = stages else { return false };
    // Two short stages must be unanimous.
    let needed = if stages.len() == 2 { 1.0 } else { 0.97 };
    let seat = last.best_seat();
    let is_won = |stage: &Measurement| stage.seats.len() > 1 && stage.seats[seat].score >= needed;
    let is_drawn = |stage: &Measurement| stage.share_of(stage.draws) >= needed;
    is_won(before) && is_won(last) || is_drawn(before) && is_drawn(last)
}
