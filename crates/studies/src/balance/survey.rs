//! The survey of one game: which games are played, by whom, and for how long.
//!
//! It is sized by the clock, so that it takes the time that it is given whatever the rules and the machine.

use std::time::{Duration, Instant};

use arena::stats::Estimate;
use arena::{AnyGame, Conditions};
use base::{Cancel, Result, Stream};
use games::Grid;
use runs::Registry;
use runs::players::Roster;
use search::Agent;
use train::{Contestant, FindPlayer};

use crate::balance::conclusion::{self, Conclusion, Grounds};
use crate::balance::cross_play::{CrossPlay, Played, Scale, over_players};
use crate::balance::first_moves::FirstMoves;
use crate::balance::leads::Leads;
use crate::balance::measurement::Measurement;
use crate::balance::move_use::{self, MoveUse};
use crate::balance::panel::{self, Panel};
use crate::balance::skill::{self, Skill};
use crate::balance::stages::{Stage, Stages};

/// Players that would repeat a few games get this chance of a random move.
const NOISE_FOR_VARIETY: f64 = 0.05;
/// The share of the time for each player that plays only itself, and the most games that it plays in that.
const SELF_PLAY_SHARE: f64 = 0.01;
const MAX_SELF_PLAY_GAMES: u64 = 4000;
/// Explaining the result takes this share of the time that came before.
const EXPLAINING_SHARE: f64 = 0.27;
/// The shares of that for each of its parts.
const FIRST_MOVES_SHARE: f64 = 0.6;
const MOVE_USE_SHARE: f64 = 0.06;
const LEADS_SHARE: f64 = 0.1;
const SKILL_SHARE: f64 = 0.2;
/// The players have mastered a game if one seat's score, or the share of draws, is this high.
const MASTERED: f64 = 0.85;
/// In any other, first moves get this many times the games, with this spread in the opening.
const GAMES_IF_CLOSE: u64 = 40;
const LOOSE: f64 = 1.5;
/// The share of the time for first moves that goes to the answers to one of them, where those are tried.
const REPLIES_SHARE: f64 = 0.35;

/// The settings of a survey of balance.
pub struct Survey<'a> {
    pub registry: &'a Registry,
    /// How many games are played at each strength, if not as many as the time allows.
    pub games: Option<u64>,
    /// Trained players to measure. Without any, several are bred.
    pub with: &'a [String],
    /// About how long one game's survey may take.
    pub time: Duration,
    pub uses_solver: bool,
    pub seed: u64,
    /// Hears of each step, and of any warning.
    pub progress: &'a dyn Fn(&str),
}

/// All that a survey found out about one game.
pub struct Balance {
    /// The game, with its options.
    pub game: String,
    pub seats: Vec<String>,
    /// A fair share for each of them.
    pub even: f64,
    pub has_dice: bool,
    pub has_secrets: bool,
    pub grid: Option<Grid>,
    /// Players against themselves, then the stages of the panel, then any perfect player.
    pub levels: Vec<Measurement>,
    pub conclusion: Conclusion,
    pub first_moves: FirstMoves,
    pub move_use: Vec<MoveUse>,
    /// The share of drawn games and the plies of a game, at the last stage.
    pub draws: Estimate,
    pub length: Estimate,
    pub leads: Option<Leads>,
    pub skill: Skill,
}

impl Balance {
    /// The last stage of the panel, which the conclusion rests on.
    pub fn top(&self) -> &Measurement {
        self.levels.iter().rfind(|level| level.nodes.is_some()).expect("a survey has a stage")
    }

    /// The games of perfect play, if the solver settled the game.
    pub fn perfect(&self) -> Option<&Measurement> {
        self.levels.last().filter(|_| self.conclusion.proven)
    }
}

impl Survey<'_> {
    pub fn run(&self, spec: &str) -> Result<Balance> {
        let began = Instant::now();
        let game = &*self.registry.game(spec)?;
        let about = game.description();
        let roster = Roster::new(self.registry, game);
        let given = self.with.iter().map(|spec| roster.find(spec)).collect::<Result<Vec<_>>>()?;
        for warning in given.iter().filter_map(|contestant| contestant.warning.as_ref()) {
            (self.progress)(&format!("warning: {warning}"));
        }
        let mut levels = self.self_play_levels(game, &given)?;
        let mut solver = if self.uses_solver { roster.perfect_if_quick(Cancel::never())? } else { None };
        // An equilibrium has no one result, so it only joins the players that are measured.
        if let Some(equilibrium) = solver.take_if(|_| about.has_secrets()) {
            levels.push(self.self_play(game, "perfect", &equilibrium, 0.0)?);
        }
        let perfect = solver.as_ref().map(|agent| self.perfect_play(game, agent)).transpose()?;

        let setups = if given.is_empty() {
            panel::setups(self.registry, spec, self.stream("breeding"))?
        } else {
            Vec::new()
        };
        let mut panel =
            if given.is_empty() { Panel::to_breed(game, &setups)? } else { Panel::given(game, &given)? };
        let Self { time, games, progress, .. } = *self;
        let is_solved = perfect.is_some();
        let (stages, last) =
            Stages { game, began, time, games, is_solved, stream: self.stream("stages"), progress }
                .play(&mut panel)?;
        let time =
            began.elapsed().min(self.time.mul_f64(1.0 / (1.0 + EXPLAINING_SHARE))).mul_f64(EXPLAINING_SHARE);

        (self.progress)("Trying each first move...");
        let (first_moves, replies) = match &solver {
            Some(agent) => (FirstMoves::find(game)?.solved(game, agent)?, FirstMoves::default()),
            None => self.openings(
                game,
                &panel,
                &last,
                &stages[stages.len() - 1],
                time.mul_f64(FIRST_MOVES_SHARE),
            )?,
        };
        (self.progress)("Looking at moves, leads and skill...");
        let nodes = last.pace.nodes;
        let judges: Vec<Agent> =
            last.members.iter().map(|&member| panel.agent(member, 1 + nodes / 8)).collect();
        let hearers = solver.as_ref().map_or(&judges[..], std::slice::from_ref);
        let mut move_use = move_use::measure(game, &last.games, hearers, time.mul_f64(MOVE_USE_SHARE))?;
        for kind in &mut move_use {
            kind.dead &= !first_moves.is_best(&kind.kind);
        }
        let leads = Leads::measure(game, &last.games, &judges, time.mul_f64(LEADS_SHARE))?;
        let best = |nodes| panel.agent(last.members[0], nodes);
        let skill = Skill::measure(game, &best, nodes, time.mul_f64(SKILL_SHARE), self.stream("skill"))?;
        // Elsewhere a search makes up for what a player has not learned.
        let mut outplayed = None;
        if about.has_secrets() && about.seats.len() > 1 && panel.is_bred() {
            let names = about.players.iter().map(String::as_str).chain(["greedy"]);
            let rivals = names.map(|name| roster.find_ready(name)).collect::<Result<Vec<_>>>()?;
            let time = time.mul_f64(SKILL_SHARE);
            outplayed = skill::outplayed_by(game, &best(nodes), &rivals, time, self.stream("rivals"))?;
        }
        for line in given.iter().flat_map(Contestant::incident_lines) {
            (self.progress)(&format!("warning: {line}"));
        }

        let conclusion = conclusion::conclude(&Grounds {
            about,
            baselines: &levels,
            stages: &stages,
            perfect: perfect.as_ref(),
            first_moves: &first_moves,
            replies: &replies,
            left_out: (0..panel.members.len())
                .filter(|member| !last.members.contains(member))
                .map(|member| panel.members[member].name.clone())
                .collect(),
            is_bred: panel.is_bred(),
            outplayed,
        });
        levels.extend(stages.into_iter().chain(perfect));
        let mean = |measure: &dyn Fn(&Played) -> f64, scale| {
            over_players(&last.games.iter().map(|game| (game, measure(game))).collect::<Vec<_>>(), scale)
        };
        let seats = about.seats.len();
        Ok(Balance {
            game: about.spec.clone(),
            seats: about.seats.clone(),
            even: about.even_share(),
            has_dice: about.has_dice,
            has_secrets: about.has_secrets(),
            grid: about.grid(),
            levels,
            conclusion,
            first_moves,
            move_use,
            draws: mean(&|game| f64::from(seats > 1 && game.winner(seats).is_none()), Scale::Share),
            length: mean(&|game| game.result.plies as f64, Scale::Unbounded),
            leads,
            skill,
        })
    }

    fn stream(&self, purpose: &str) -> Stream {
        Stream::new(self.seed).purpose("balance").purpose(purpose)
    }

    /// Random play, plain tree search and the user's players, each against itself.
    fn self_play_levels(&self, game: &dyn AnyGame, given: &[Contestant]) -> Result<Vec<Measurement>> {
        (self.progress)(&format!(
            "Playing {} at random and by plain tree search...",
            game.description().spec
        ));
        let mut levels = vec![self.self_play(game, "random", Agent::random(), 0.0)?];
        let profile = game.profile()?;
        let seconds = 2.0 * SELF_PLAY_SHARE * self.time.as_secs_f64();
        // Finding worlds makes a search cost several times what its playouts do.
        let seconds = if game.description().has_secrets() { seconds / 8.0 } else { seconds };
        for sims in [10, 100, 1000] {
            if sims == 10 || profile.mcts_games(seconds, sims) >= 30 {
                levels.push(self.self_play(game, &format!("mcts,sims={sims}"), &Agent::mcts(sims), 0.0)?);
            }
        }
        for Contestant { name, agent, .. } in given {
            if levels.iter().any(|level| level.player == *name) {
                continue;
            }
            (self.progress)(&format!("Playing {name} against itself..."));
            let mut level = self.self_play(game, name, agent, 0.0)?;
            let repeats_itself = !game.description().has_dice && level.distinct_games * 10 < level.games;
            if agent.evaluator().is_some() && repeats_itself {
                level = self.self_play(game, name, agent, NOISE_FOR_VARIETY)?;
            }
            levels.push(level);
        }
        Ok(levels)
    }

    fn perfect_play(&self, game: &dyn AnyGame, agent: &Agent) -> Result<Measurement> {
        let level = self.self_play(game, "perfect", agent, 0.0)?;
        Ok(Measurement {
            seats: level.seats.iter().map(|seat| Estimate::exact(seat.score)).collect(),
            ..level
        })
    }

    fn self_play(&self, game: &dyn AnyGame, name: &str, agent: &Agent, noise: f64) -> Result<Measurement> {
        let agents = &[(0, agent.clone())];
        let table = CrossPlay {
            game,
            agents,
            conditions: Conditions::new(noise, 0),
            stream: self.stream("self-play"),
        };
        let mut games =
            table.play_for(self.games, self.time.mul_f64(SELF_PLAY_SHARE), MAX_SELF_PLAY_GAMES)?;
        games.truncate(self.games.map_or(usize::MAX, |games| games as usize));
        Ok(Measurement { noise, ..Measurement::of(game.description(), name, &games) })
    }

    /// The first moves, and where the seat that makes them is ahead, the answers to its usual one.
    fn openings(
        &self,
        game: &dyn AnyGame,
        panel: &Panel<'_>,
        last: &Stage,
        top: &Measurement,
        mut time: Duration,
    ) -> Result<(FirstMoves, FirstMoves)> {
        let about = game.description();
        let seats = about.seats.len();
        let mut first_moves = FirstMoves::find(game)?;
        let mut replies = FirstMoves::default();
        // Players that are bred alike can all overlook one answer.
        if !about.has_dice
            && !about.has_secrets()
            && seats > 1
            && top.seats[first_moves.seat].low > about.even_share()
        {
            replies = FirstMoves::find_replies(game, &last.games, first_moves.seat)?;
            self.try_moves(game, &mut replies, panel, last, true, time.mul_f64(REPLIES_SHARE))?;
            time = time.mul_f64(1.0 - REPLIES_SHARE);
        }
        let is_mastered =
            seats > 1 && top.seats[top.best_seat()].score.max(top.share_of(top.draws)) >= MASTERED;
        self.try_moves(game, &mut first_moves, panel, last, is_mastered, time)?;
        Ok((first_moves, replies))
    }

    /// Where the players have mastered a game, its first moves differ a lot. Elsewhere they differ by less than the
    /// players' pet lines do, which only many games from much looser openings even out.
    fn try_moves(
        &self,
        game: &dyn AnyGame,
        first_moves: &mut FirstMoves,
        panel: &Panel<'_>,
        last: &Stage,
        is_mastered: bool,
        time: Duration,
    ) -> Result<()> {
        let wanted = first_moves.games_wanted() * if is_mastered { 1 } else { GAMES_IF_CLOSE };
        let least_search =
            last.pace.nodes_for(first_moves.games_wanted(), time).min(10 * first_moves.width());
        let nodes = last.pace.nodes_for(wanted, time).max(least_search).min(last.pace.nodes);
        let mut agents = panel.agents(&last.members, nodes);
        if !is_mastered {
            agents = agents.into_iter().map(|(member, agent)| (member, agent.with_variety(LOOSE))).collect();
        }
        let most = self.games.unwrap_or(2 * wanted);
        first_moves.play(game, &agents, time, most, self.stream("first moves"))
    }
}
