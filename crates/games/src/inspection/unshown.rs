//! Undeclared secrets: two positions look the same to every seat, but one move does different things in them.

use std::collections::HashMap;

use base::{Result, Rng};

use super::trial::{MAX_PLIES, rng};
use crate::walk::{after_at_most, any_move, child, fingerprint};
use crate::{Game, Move, RulesLanguage, Turn};

/// A pair is followed for this many plies, and no more plies than the larger number are played in all.
const MAX_PLIES_APART: usize = 30;
const MAX_WORK: usize = 20_000;
const MAX_MOVES_NAMED: usize = 12;

/// A warning about the first such move that some random games show.
pub fn find<G: Game>(game: &G, games: u64) -> Result<Option<String>> {
    let mut work = 0;
    for trial in 0..games {
        let mut rng = rng(trial);
        let mut state = game.start();
        let mut line = Vec::new();
        while game.turn(&state) != Turn::Over && line.len() < MAX_PLIES && work < MAX_WORK {
            let [chosen, other] = [(); 2].map(|()| any_move(game, &state, &mut rng));
            let twins = [chosen, other].map(|first| child(game, &state, first));
            let names = [chosen, other].map(|named| game.move_name(&state, named));
            work += 2;
            if chosen != other
                && let Some((decisive, fields)) = follow(game, twins.clone(), &mut rng, &mut work)
            {
                game.take_fault()?;
                return Ok(Some(warning(game, &line, &names, &decisive, &fields)));
            }
            [state, _] = twins;
            let [name, _] = names;
            line.push(name);
        }
    }
    game.take_fault().map(|()| None)
}

fn look_alike<G: Game>(game: &G, [one, other]: &[G::State; 2]) -> bool {
    game.turn(one) == game.turn(other) && fingerprint(game, one, 0) == fingerprint(game, other, 0)
}

/// Plays the same moves in two positions that look alike. If a seat's move then makes them differ, this gives its name
/// and the fields in which the states differed.
fn follow<G: Game>(
    game: &G,
    mut twins: [G::State; 2],
    rng: &mut Rng,
    work: &mut usize,
) -> Option<(String, Vec<String>)> {
    for _ in 0..MAX_PLIES_APART {
        let turn = game.turn(&twins[0]);
        let are_one = game.key(&twins[0]).is_some_and(|key| Some(key) == game.key(&twins[1]));
        if turn == Turn::Over || !look_alike(game, &twins) || are_one {
            return None;
        }
        let [own, others] = twins.each_ref().map(|state| {
            let mut moves = Vec::new();
            game.moves(state, &mut moves);
            moves.into_iter().map(|legal| (game.move_name(state, legal), legal)).collect::<Vec<_>>()
        });
        *work += own.len();
        // A move that goes by its place in the list is another move in another list.
        let is_numbered = own.iter().all(|(name, legal)| *name == (legal + 1).to_string());
        if is_numbered && own.len() != others.len() {
            return None;
        }
        let others: HashMap<String, Move> = others.into_iter().collect();
        let common: Vec<_> = own.iter().filter(|(name, _)| others.contains_key(name)).collect();
        let (name, chosen) = *common.get(rng.below(common.len()))?;
        let next = [child(game, &twins[0], *chosen), child(game, &twins[1], others[name])];
        if turn != Turn::Chance && fingerprint(game, &next[0], 0) != fingerprint(game, &next[1], 0) {
            return Some((name.clone(), game.differing_fields(&twins[0], &twins[1])));
        }
        twins = next;
    }
    None
}

fn warning<G: Game>(
    game: &G,
    line: &[String],
    [one, other]: &[String; 2],
    decisive: &str,
    fields: &[String],
) -> String {
    let fields: Vec<String> = fields.iter().map(|field| format!("`state.{field}`")).collect();
    let culprit = if fields.is_empty() { "a part of the state".to_owned() } else { fields.join(" or ") };
    let mend = match game.description().language {
        RulesLanguage::Rust => {
            "Give it a cell of the view, or if it is a secret use `Description::with_secrets`"
        }
        RulesLanguage::Luau => {
            "Declare it in `counts`, or if it is a secret say so with `cards`, `private`, `seen_by` or `play_together`"
        }
    };
    format!(
        "what the move `{decisive}` does depends on {culprit}, which no seat is shown: it differs by whether `{one}` or `{other}` came {}. Every search sees it all the same. {mend}",
        after_at_most(line, MAX_MOVES_NAMED)
    )
}
