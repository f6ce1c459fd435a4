//! The part of a setup that only games have: the rules, the contest, and the opponents that measure a player.

use std::path::Path;
use std::sync::Arc;

use arena::{Arena, Conditions};
use base::{Options, Result};

use super::setup::under;
use crate::Registry;
use crate::contest::{self, Contest};
use crate::players::{Contestant, Roster};
use crate::recipe::Recipe;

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
        Ok(Self { arena, partners, contest, training, testing, yardstick, examiners, start })
    }

    pub fn seats(&self) -> usize {
        self.arena.description().seats.len()
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let opponents = self.contest.opponents().iter().map(|(opponent, _)| opponent);
        let everyone = self
            .start
            .iter()
            .chain(opponents)
            .chain([&self.yardstick])
            .chain(&self.examiners)
            .chain(&self.partners);
        everyone.filter_map(|contestant| contestant.warning.clone()).collect()
    }

    /// Whether training or validation games were played against the player that `spec` names, under any options.
    pub fn trains_against(&self, spec: &str) -> bool {
        let is_it = |other: &str| Options::split(other).0.eq_ignore_ascii_case(Options::split(spec).0);
        let start = self.start.as_ref().map(|start| start.name.as_str());
        let is_start = spec == crate::verdict::START || start.is_some_and(is_it);
        self.partners.iter().any(|partner| is_it(&partner.name))
            || match self.contest.opponents() {
                // Without outside opponents, the start is the first member of the hall of fame.
                [] => is_start,
                opponents => opponents
                    .iter()
                    .any(|(opponent, _)| is_it(&opponent.name) || is_start && start == Some(&opponent.name)),
            }
    }
}
