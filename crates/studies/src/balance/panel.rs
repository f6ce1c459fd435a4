//! The panel: the players that a conclusion rests on. They are bred apart from one another, or named by the user.

use std::time::{Duration, Instant};

use arena::matches::{self, Duel};
use arena::stats::{Moments, share_interval};
use arena::{AnyGame, Conditions, Ending, MatchConfig};
use base::{Cancel, Result, Stream};
use games::profile::Profile;
use runs::{RecipeSource, Registry, Setup};
use search::{Agent, Effort, Method};
use train::{Budget, Contestant, Interrupt, Stopwatch, Trainer};

use crate::balance::cross_play::Played;

/// How many players are bred. More would tell their spread better, but each would be weaker.
const BRED: u64 = 6;
/// A generation that takes this many times a player's share of a stage is given up.
const PATIENCE: u32 = 4;
/// A player is left out if it gets less than this share of an even score against the best, beyond doubt.
const TOO_WEAK: f64 = 0.5;
/// So is one that forfeits more than this share of its games.
const MAX_FORFEITED: f64 = 0.05;

/// How far below the best a member's opening moves may seem. With less, its pet lines decide the score.
const SPREAD: f64 = 0.5;

pub struct Member {
    pub name: String,
    agent: Agent,
    effort: Spending,
}

/// How a member spends the positions that it may judge for a move.
#[derive(Clone, Copy, PartialEq)]
enum Spending {
    Nodes,
    Playouts,
    /// Its user has said how it plays.
    Fixed,
}

pub struct Panel<'a> {
    game: &'a dyn AnyGame,
    profile: Profile,
    pub members: Vec<Member>,
    trainers: Vec<Trainer<'a>>,
    /// The results of tree search against iterative deepening, among bred members.
    tree_results: Moments,
}

/// The default recipe of a game, once for each player that is to be bred.
pub fn setups(registry: &Registry, spec: &str, stream: Stream) -> Result<Vec<Setup>> {
    let setup = |player: u64| {
        let mut source = RecipeSource::find(registry, spec)?;
        source.change("seed", (stream.at(player).rng().bits() >> 1).into(), "--seed".to_owned());
        source.change("progress.games", 2.into(), "balance".to_owned());
        source.setup(registry)
    };
    (0..BRED).map(setup).collect()
}

impl<'a> Panel<'a> {
    /// Players that are yet to be bred.
    pub fn to_breed(game: &'a dyn AnyGame, setups: &'a [Setup]) -> Result<Self> {
        let trainers = setups.iter().map(|setup| Trainer::new(&setup.config, Budget::NONE, None));
        let member = |number: usize| Member {
            name: format!("player {number}"),
            agent: Agent::random().clone(),
            // With secrets a bred player mixes its moves, which a search would undo.
            effort: if game.description().has_secrets() { Spending::Fixed } else { Spending::Nodes },
        };
        Self::new(game, (1..=setups.len()).map(member).collect(), trainers.collect::<Result<_>>()?)
    }

    /// The user's players, and plain tree search as a witness that has learned no habits.
    pub fn given(game: &'a dyn AnyGame, contestants: &[Contestant]) -> Result<Self> {
        let member = |contestant: &Contestant| Member {
            name: contestant.name.clone(),
            agent: contestant.agent.clone(),
            effort: if contestant.may_think && contestant.model.is_some() {
                Spending::Nodes
            } else {
                Spending::Fixed
            },
        };
        let mut members: Vec<Member> = contestants.iter().map(member).collect();
        // Nothing may depend on the order in which they were named.
        members.sort_by(|a, b| a.name.cmp(&b.name));
        members.dedup_by(|a, b| a.name == b.name);
        members.push(Member {
            name: "plain tree search".to_owned(),
            agent: Agent::mcts(1),
            effort: Spending::Playouts,
        });
        Self::new(game, members, Vec::new())
    }

    fn new(game: &'a dyn AnyGame, members: Vec<Member>, trainers: Vec<Trainer<'a>>) -> Result<Self> {
        Ok(Self { game, profile: game.profile()?, members, trainers, tree_results: Moments::default() })
    }

    pub fn is_bred(&self) -> bool {
        !self.trainers.is_empty()
    }

    /// Breeds one member further, for about this long.
    pub fn breed(&mut self, member: usize, time: Duration) -> Result<()> {
        let trainer = &mut self.trainers[member];
        let began = Instant::now();
        let mut last_generation = Duration::ZERO;
        // Whole generations, since one that a deadline cuts off is lost, and the first stages are only a few long.
        while began.elapsed() + last_generation / 2 < time {
            let before = Instant::now();
            let generations = Some(trainer.checkpoint().generations + 1);
            trainer.budget = Budget { generations, time: Some(PATIENCE * time), ..Budget::NONE };
            train::train(trainer, Stopwatch::start(Duration::ZERO), &Interrupt::default(), &mut ())?;
            last_generation = before.elapsed();
        }
        let (leaders, _) = train::pick_champion(trainer, Cancel::never(), Some(time / 4))?;
        self.members[member].agent = trainer.config.agent(&leaders.champion.genes);
        Ok(())
    }

    /// Plays the two kinds of search against each other for about this long, so that bred members use the better.
    pub fn try_searches(&mut self, nodes: u64, time: Duration, stream: Stream) -> Result<()> {
        let began = Instant::now();
        let about = self.game.description();
        let conditions =
            Conditions::new(0.0, if about.has_dice { 0 } else { 2.min(self.profile.plies as usize / 4) });
        let batch = base::parallel::threads() as u64;
        // Later stages have better players, so they count for more.
        self.tree_results =
            std::iter::repeat_n(self.tree_results.mean(), self.tree_results.count().min(4) as usize)
                .collect();
        for (round, member) in (0..).zip(self.members.iter().cycle()) {
            if began.elapsed() >= time {
                break;
            }
            let [tree, deepening] = [Method::Tree, Method::Deepening]
                .map(|method| member.agent.clone().with_search(method, Some(nodes)).with_variety(SPREAD));
            let config = MatchConfig::new(&tree, &deepening, &conditions, stream);
            for duel in matches::duel(self.game, &config, round * batch..(round + 1) * batch)? {
                self.tree_results.add(duel.share);
            }
        }
        Ok(())
    }

    /// A member that judges about this many positions a move, if it can be told to.
    pub fn agent(&self, member: usize, nodes: u64) -> Agent {
        let Member { agent, effort, .. } = &self.members[member];
        let tree_is_better = self.tree_results.mean() > Duel::even(self.game.description());
        let method = if self.is_bred() && tree_is_better { Method::Tree } else { agent.method() };
        match effort {
            Spending::Nodes => agent.clone().with_search(method, Some(nodes)).with_variety(SPREAD),
            Spending::Playouts => {
                let Profile { position_seconds, random_game_seconds, .. } = self.profile;
                let nodes_a_playout = 1.0 + random_game_seconds / (4.0 * position_seconds);
                agent.clone().with_effort(Effort::simulations(1 + (nodes as f64 / nodes_a_playout) as u32))
            }
            Spending::Fixed => agent.clone().with_variety(SPREAD),
        }
    }

    /// These members with their numbers.
    pub fn agents(&self, members: &[usize], nodes: u64) -> Vec<(usize, Agent)> {
        members.iter().map(|&member| (member, self.agent(member, nodes))).collect()
    }

    pub fn everyone(&self, nodes: u64) -> Vec<(usize, Agent)> {
        self.agents(&Vec::from_iter(0..self.members.len()), nodes)
    }

    /// The members whose games count, the strongest first by these games.
    pub fn screen(&self, games: &[Played]) -> Vec<usize> {
        let about = self.game.description();
        let seats = about.scoring.sides(about.seats.len());
        let is_sound = |&member: &usize| {
            let own = games.iter().filter(|game| game.players == [member; 2]);
            let forfeits: Moments =
                own.map(|game| f64::from(matches!(game.result.ending, Ending::Forfeit(_)))).collect();
            forfeits.mean() <= MAX_FORFEITED
        };
        let mut sound: Vec<usize> = (0..self.members.len()).filter(is_sound).collect();
        if sound.is_empty() {
            return (0..self.members.len()).collect();
        }
        let strengths: Vec<f64> =
            (0..self.members.len()).map(|member| results(games, member, &sound, seats).mean()).collect();
        sound.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
        let best = sound[0];
        if seats == 1 {
            let best = results(games, best, &[], 1);
            let margin = 2.0 * (2.0 * best.variance() / best.count() as f64).sqrt() + 0.2 * best.mean().abs();
            sound.retain(|&member| strengths[member] >= best.mean() - margin);
            return sound;
        }
        sound.retain(|&member| {
            let against_best = results(games, member, &[best], seats);
            share_interval(&against_best, against_best.count()).high >= TOO_WEAK / seats as f64
        });
        sound
    }

    /// The member that has no habits, if there is one.
    pub fn witness(&self) -> Option<usize> {
        self.members.iter().position(|member| member.effort == Spending::Playouts)
    }
}

/// A member's results for one seat against some of the others, or with one seat its scores.
fn results(games: &[Played], member: usize, others: &[usize], seats: usize) -> Moments {
    let result = |game: &Played| match game.players {
        [a, _] if seats == 1 => (a == member).then_some(game.result.share),
        [a, b] if a == b => None,
        [a, b] if a == member && others.contains(&b) => Some(game.result.share),
        [a, b] if b == member && others.contains(&a) => Some((1.0 - game.result.share) / (seats - 1) as f64),
        _ => None,
    };
    games.iter().filter_map(result).collect()
}
