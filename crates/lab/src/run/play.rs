//! The part of a setup that only games have: the rules, the contest, and the opponents that measure a player.

use std::path::Path;
use std::sync::Arc;

use arena::{Arena, Conditions, Fixture, Player};
use base::{Options, Result, Stream};

use super::setup::under;
use crate::Registry;
use crate::contest::{self, Contest};
use crate::players::{self, Contestant, Roster};
use crate::recipe::Recipe;
use crate::verdict::START;

pub struct Play {
    pub arena: Arc<dyn Arena>,
    pub(crate) contest: Box<dyn Contest>,
    pub(crate) training: Conditions,
    pub testing: Conditions,
    pub(crate) yardstick: Contestant,
    /// The verdict's opponents besides `start`.
    pub(crate) examiners: Vec<Contestant>,
    /// Whom learners spar with.
    pub(crate) partners: Vec<Contestant>,
    /// The player that the run begins from.
    pub(crate) start: Option<Contestant>,
    /// Whom it trained against before its recipe was changed.
    pub(super) former_opponents: Vec<String>,
}

impl Play {
    /// Fills in the recipe's defaults too.
    pub(super) fn new(registry: &Registry, recipe: &mut Recipe, home: &Path) -> Result<Self> {
        let arena = registry.game_from(&recipe.game, home).map_err(under("game"))?;
        let game = arena.description();
        let name = if game.source.is_some() { Options::split(&recipe.game).0 } else { &game.name };
        recipe.game = format!("{name}{}", Options::tail(&game.spec));
        let training = recipe.training.settle(game).map_err(under("training"))?;
        let testing = recipe.verdict.settle(game).map_err(under("verdict"))?;
        recipe.progress.settle(game).map_err(under("progress"))?;
        if !registry.is_for_stored_run {
            try_openings(&*arena, &training).map_err(under("training.openings"))?;
            try_openings(&*arena, &testing).map_err(under("verdict.openings"))?;
        }

        let roster = Roster { registry, arena: &*arena, home };
        let start =
            recipe.start.as_ref().map(|spec| roster.find(spec)).transpose().map_err(under("start"))?;
        let contest = contest::settle(&mut recipe.contest, &roster).map_err(under("contest"))?;
        let yardstick = roster.find_ready(&recipe.progress.yardstick).map_err(under("progress.yardstick"))?;
        let examiner = |(index, spec): (usize, &String)| {
            roster.find_ready(spec).map_err(under(&format!("verdict.opponents.{index}")))
        };
        let mut examiners: Vec<_> =
            recipe.verdict.opponents.iter().flatten().enumerate().map(examiner).collect::<Result<_>>()?;
        if recipe.verdict.sims > 0 {
            examiners.push(roster.find(&format!("mcts,sims={}", recipe.verdict.sims))?);
        }
        let partner = |(index, spec): (usize, &String)| {
            roster.find_ready(spec).map_err(under(&format!("learning.partners.{index}")))
        };
        let partners = recipe
            .learning
            .iter()
            .flat_map(|learning| &learning.partners)
            .enumerate()
            .map(partner)
            .collect::<Result<_>>()?;
        Ok(Self {
            arena,
            partners,
            contest,
            training,
            testing,
            yardstick,
            examiners,
            start,
            former_opponents: Vec::new(),
        })
    }

    pub fn seats(&self) -> usize {
        self.arena.description().seats.len()
    }

    /// Every player that the recipe names.
    fn contestants(&self) -> impl Iterator<Item = &Contestant> {
        let opponents = self.contest.opponents().iter().map(|(opponent, _)| opponent);
        self.start
            .iter()
            .chain(opponents)
            .chain([&self.yardstick])
            .chain(&self.examiners)
            .chain(&self.partners)
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        self.contestants().filter_map(|contestant| contestant.warning.clone()).collect()
    }

    /// How its outside engines have misbehaved so far, a sentence for each way.
    pub(super) fn incidents(&self) -> Vec<String> {
        self.contestants().flat_map(Contestant::incident_lines).collect()
    }

    /// The players that training or validation games are played against.
    pub(super) fn training_opponents(&self) -> Vec<String> {
        let opponents = self.contest.opponents().iter().map(|(opponent, _)| opponent);
        let mut names: Vec<String> =
            opponents.chain(&self.partners).map(|opponent| opponent.name.clone()).collect();
        // Without outside opponents, the start is the first member of the hall of fame.
        let start = self.start.as_ref().map(|start| &start.name);
        if self.contest.opponents().is_empty() || start.is_some_and(|start| names.contains(start)) {
            names.extend(start.cloned());
            names.push(START.to_owned());
        }
        names
    }

    /// Whether the run has ever trained against the player that `spec` names, under any options.
    pub fn trains_against(&self, spec: &str) -> bool {
        let is_it = |other: &String| players::split(other).0.eq_ignore_ascii_case(players::split(spec).0);
        self.training_opponents().iter().chain(&self.former_opponents).any(is_it)
    }
}

/// Refuses openings that leave no game to play now, and not when the run first needs them.
fn try_openings(arena: &dyn Arena, conditions: &Conditions) -> Result<()> {
    const TRIALS: u64 = 4;
    let conditions = Conditions { seat: Some(0), ..conditions.clone() };
    let fixture = Fixture::new(&Player::Random, &Player::Random, &conditions, Stream::new(0));
    match arena.play(&fixture, 0..TRIALS, &mut Vec::new()) {
        // An error in the rules is no fault of the openings, and is reported by the check of the rules.
        Err(error) if !error.is_fault() => Err(error),
        _ => Ok(()),
    }
}
