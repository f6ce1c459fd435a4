//! `game_tree PLAYER REQUEST…` prints parts of a game's tree as JSON, so that a bot in any language can be given rules
//! that are only a table. Each request adds roots:
//!
//! - `positions,COUNT,DEPTH`: positions of random games with a choice, each with its tree to that depth and the rank that
//!   the player gives each move there.
//! - `endings,COUNT,PLIES`: the same, so many plies before the end of a game, with the whole tree.
//! - `line,MOVE,MOVE…`: the start, with the children of each position on that line. Names are as an export has them.

use arena::AnyGame;
use base::{Cancel, Result, Stream};
use games::Turn;
use games::position::{Line, Position};
use playbreed_runs::built_in_registry;
use playbreed_runs::players::{Roster, game_for};
use search::{Agent, Lookahead};
use serde_json::{Value, json};

const WHOLE_TREE: u32 = 30;
/// Every node is reached by playing its game again, so positions are taken no later than this.
const MAX_PLIES: usize = 70;

struct Tree<'a> {
    game: &'a dyn AnyGame,
    /// For each node: its first child or 0, and as text the turn, the roller, the cells of the last two moves, the number
    /// of children, the odds of the face that led to it, the scores, the cells, and the name of the move that led to it.
    nodes: Vec<(usize, String)>,
}

impl Tree<'_> {
    fn add(&mut self, position: &dyn Position, last: [i64; 2], odds: f64) -> Result<usize> {
        let (turn, viewer) = match position.turn() {
            Turn::Seat(seat) => (seat as i64, if position.description().has_secrets() { seat } else { 0 }),
            Turn::Over => (-1, 0),
            Turn::Chance => (-2, 0),
        };
        let roller = position.roller().map_or(-1, |roller| roller as i64);
        let count = if turn == -1 { 0 } else { position.legal()?.len() };
        let scores = position.scores()?.into_iter().take(position.description().seats.len());
        let numbers = scores.chain(position.cells(viewer)?.into_iter().map(f64::from));
        let numbers: Vec<String> = numbers.map(|number| number.to_string()).collect();
        let name = position.history().last().map_or("start", String::as_str);
        let text =
            format!("{turn} {roller} {} {} {count} {odds} {} {name}", last[0], last[1], numbers.join(" "));
        self.nodes.push((0, text));
        Ok(self.nodes.len() - 1)
    }

    /// Adds a node's children, and returns their lines.
    fn expand(&mut self, node: usize, line: &Line) -> Result<Vec<Line>> {
        let position = self.game.position(line)?;
        self.nodes[node].0 = self.nodes.len();
        let mut lines = Vec::new();
        for (chosen, _) in position.legal()? {
            let mut child = self.game.position(line)?;
            child.play(chosen)?;
            self.add(&*child, [-1, -1], position.odds(chosen))?;
            lines.push(child.line().clone());
        }
        Ok(lines)
    }

    /// Adds all that lies within so many plies of a node. Dice count for none.
    fn grow(&mut self, node: usize, line: &Line, depth: u32) -> Result<()> {
        let depth = match self.game.position(line)?.turn() {
            Turn::Chance => depth,
            Turn::Seat(_) if depth > 0 => depth - 1,
            _ => return Ok(()),
        };
        let first = self.nodes.len();
        let lines = self.expand(node, line)?;
        (first..).zip(lines).try_for_each(|(child, line)| self.grow(child, &line, depth))
    }

    fn add_roots(
        &mut self,
        agent: &Agent,
        count: usize,
        depth: u32,
        before_end: usize,
    ) -> Result<Vec<Value>> {
        let agent =
            agent.clone().with_lookahead(Lookahead { depth, ..Lookahead::default() }).with_samples(u32::MAX);
        let mut rng = Stream::new(depth.into()).rng();
        let mut roots = Vec::new();
        while roots.len() < count {
            let mut position = self.game.position(&Line::default())?;
            let mut last = [-1, -1];
            let mut choices = Vec::new();
            while let Some(chosen) = self.game.choose(position.line(), Agent::random(), &mut rng)? {
                if position.turn() != Turn::Chance && position.legal()?.len() > 1 {
                    choices.push((position.line().clone(), last));
                }
                last = [position.target(chosen).map_or(-1, |cell| cell as i64), last[0]];
                position.play(chosen)?;
            }
            let plies = position.history().len();
            choices.retain(|(line, _)| {
                if before_end > 0 {
                    plies - line.moves.len() <= before_end
                } else {
                    line.moves.len() < MAX_PLIES && rng.chance(0.3)
                }
            });
            for (line, last) in choices.into_iter().take(count - roots.len()) {
                let position = self.game.position(&line)?;
                let node = self.add(&*position, last, 1.0)?;
                self.grow(node, &line, depth)?;
                let rated = self.game.rate_moves(&line, &agent, Cancel::never())?;
                let rank = |(legal, _): (_, String)| {
                    rated.iter().find(|rated| rated.chosen == legal).map(|rated| rated.rank)
                };
                let ranks: Vec<Option<f64>> = position.legal()?.into_iter().map(rank).collect();
                roots.push(json!({"node": node, "ranks": ranks}));
            }
        }
        Ok(roots)
    }

    fn add_line(&mut self, names: &[&str]) -> Result<Vec<Value>> {
        let mut line = Line::default();
        let mut path = vec![self.add(&*self.game.position(&line)?, [-1, -1], 1.0)?];
        for name in names {
            let place = self
                .game
                .position(&line)?
                .legal()?
                .iter()
                .position(|(_, legal)| export::plain_text(legal) == *name);
            let place = place.expect("the line is legal");
            let node = path[path.len() - 1];
            path.push(self.nodes.len() + place);
            line = self.expand(node, &line)?.swap_remove(place);
        }
        Ok(path.into_iter().map(Value::from).collect())
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, player, requests @ ..] = &arguments[..] else {
        return Err("usage: game_tree PLAYER REQUEST...".into());
    };
    let registry = built_in_registry(&[]);
    let game = &*game_for(&registry, player, None)?;
    let agent = Roster::new(&registry, game).find(player)?.agent;
    let mut tree = Tree { game, nodes: Vec::new() };
    let mut answers = Vec::new();
    for request in requests {
        answers.push(match request.split(',').collect::<Vec<_>>()[..] {
            ["positions", count, depth] => tree.add_roots(&agent, count.parse()?, depth.parse()?, 0)?,
            ["endings", count, plies] => {
                tree.add_roots(&agent, count.parse()?, WHOLE_TREE, plies.parse()?)?
            }
            ["line", ref names @ ..] => tree.add_line(names)?,
            _ => return Err(format!("unknown request {request}").into()),
        });
    }
    println!("{}", json!({"nodes": tree.nodes, "answers": answers}));
    Ok(())
}
