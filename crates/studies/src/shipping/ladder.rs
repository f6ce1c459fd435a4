//! A bot's five levels. It makes mistakes and searches to a depth just as playbreed does, so playbreed measures them.

use std::cmp::Reverse;
use std::sync::Arc;

use arena::matches;
use arena::stats::Estimate;
use base::Result;
use base::text::grouped;
use export::LEVELS;
use games::Description;
use genomes::Model;
use search::{Agent, Lookahead, Method};
use serde::Serialize;

use super::measuring::Measuring;
use crate::levels::{Candidate, Ladder};

/// About what one core may take for a game at the top level.
const SECONDS_A_TOP_GAME: f64 = 0.02;
/// A move of a playout is a node, so a search by patterns needs about this many for each empty point.
const NODES_A_POINT: u64 = 100;

/// One level, as it was measured.
#[derive(Clone, Serialize)]
pub struct Rung {
    pub mistakes: u32,
    /// The depth that it was measured at, unless that was by playbreed's own search of so many `nodes`.
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Whether the bot searches for as long as it has, so that the measured search only stands in for it.
    pub by_the_clock: bool,
    pub games: u64,
    /// Against the level below, or with one seat its own mean. The lowest level has only the latter.
    pub score: Option<Estimate>,
}

pub fn measure(measuring: &Measuring<'_>, model: &Arc<dyn Model>) -> Result<Vec<Rung>> {
    let Measuring { game, stream, .. } = *measuring;
    let about = game.description();
    let lookahead = Lookahead::default();
    let plain = Candidate {
        model: model.clone(),
        generation: None,
        lookahead,
        method: Method::default(),
        nodes: None,
    };
    let top = stand_in_for_the_clock(measuring, &plain);

    let games = measuring.plan(&plain.agent(), &plain.agent(), 0)?.1;
    let deeper = top.as_ref().map_or(0, |top| top.lookahead.depth.saturating_sub(3));
    let ladder = Ladder { game, games, deeper, nodes: 0, stream };
    let spaced = LEVELS - usize::from(top.is_some());
    let mut chosen = ladder.space_evenly(ladder.variants(plain.clone()), spaced)?;
    // Few games, or a player that is no better than chance, can rate more mistakes above fewer.
    chosen.sort_by_key(|level| (Reverse(level.lookahead.mistakes), level.lookahead.depth));
    chosen.splice(LEVELS - 1.., [top.unwrap_or(plain)]);

    let agents: Vec<Agent> = chosen.iter().map(Candidate::agent).collect();
    let mut rungs = Vec::new();
    for (index, Candidate { lookahead, nodes, .. }) in chosen.into_iter().enumerate() {
        let mut rung = Rung {
            mistakes: lookahead.mistakes,
            depth: nodes.is_none().then_some(lookahead.depth),
            nodes,
            by_the_clock: index + 1 == LEVELS && !about.has_secrets(),
            games: 0,
            score: None,
        };
        if let Some(below) = if about.seats.len() == 1 { Some(index) } else { index.checked_sub(1) } {
            let (config, games) = measuring.plan(&agents[index], &agents[below], index as u64)?;
            let summary = matches::play(game, &config, games)?.summary();
            (rung.games, rung.score) = (summary.counts.games, Some(summary.estimate));
        }
        rungs.push(rung);
    }
    Ok(rungs)
}

/// A repeatable search that is quick enough to measure. With secrets a bot has none, and against dice search
/// gains too little to show in the games that there is time for.
fn stand_in_for_the_clock(
    Measuring { game, profile, .. }: &Measuring<'_>,
    plain: &Candidate,
) -> Option<Candidate> {
    let about = game.description();
    let at_depth = |depth| Candidate { lookahead: Lookahead { depth, ..plain.lookahead }, ..plain.clone() };
    let is_quick =
        |top: &Candidate| top.agent().seconds_a_move(profile) * profile.decisions <= SECONDS_A_TOP_GAME;
    if about.has_secrets() || about.has_dice {
        None
    } else if plain.agent().patterns().is_some() {
        Some(Candidate { nodes: Some(NODES_A_POINT * about.cells.len() as u64), ..plain.clone() })
    } else {
        [5, 4, 3].map(at_depth).into_iter().find(is_quick).or(Some(at_depth(2)))
    }
}

impl Rung {
    /// The search that it was measured with, as a player's option.
    pub fn search(&self) -> String {
        match self.nodes {
            Some(nodes) => format!("nodes={nodes}"),
            None => format!("depth={}", self.depth.unwrap_or(1)),
        }
    }

    pub(super) fn for_export(&self, game: &Description) -> export::Level {
        let subject = if self.by_the_clock {
            format!(". In playbreed, with {}, it", self.search())
        } else {
            ", and".to_owned()
        };
        let games = grouped(self.games);
        let even = game.even_share();
        let equal =
            if even == 0.5 { String::new() } else { format!(", where an equal would score {even:.2}") };
        let finding = match self.score {
            Some(score) if game.seats.len() == 1 => format!("{subject} averaged {score:.1} in {games} games"),
            Some(score) => {
                format!("{subject} scored {score:.2} against the level below in {games} games{equal}")
            }
            None => String::new(),
        };
        export::Level { mistakes: self.mistakes, depth: self.depth.filter(|_| !self.by_the_clock), finding }
    }
}
