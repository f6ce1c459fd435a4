//! Leaks in a game with secrets: something that a seat cannot see changes what it is shown, or what it may do.
//!
//! A secret may come out at a later move, as in a showdown. So a view is tested at the hidden move itself, and all else
//! in worlds that gave the seat the same views all along.

use base::{Error, Result, Rng};

use super::trial::{MAX_PLIES, rng};
use crate::position::Line;
use crate::secrets::{Event, Survey, Trail, World, Worlds, hash_of_choices};
use crate::walk::{after_at_most, all_features, any_move, child, view};
use crate::{Game, Move, RulesLanguage, Turn};

/// How many other moves are tried in place of a hidden one, and how many worlds in place of the true one.
const OTHER_MOVES: usize = 3;
const OTHER_WORLDS: usize = 4;
/// Worlds are drawn at about this many decisions of a game.
const DECISIONS_TESTED: f64 = 6.0;
const MAX_MOVES_NAMED: usize = 12;

/// One random game, as far as it has got.
struct Trial<'a, G: Game> {
    game: &'a G,
    state: G::State,
    line: Line,
    names: Vec<String>,
    rng: Rng,
}

/// Refuses the first leak that some random games show, and warns of what will weaken players.
pub fn check<G: Game>(game: &G, games: u64, warnings: &mut Vec<String>) -> Result<()> {
    let about = game.description();
    let (mut tested, mut without_world) = (0, 0);
    let mut look_alike = None;
    let mut has_hidden = false;
    let mut decisions = 0;
    for number in 0..games {
        let mut trial =
            Trial { game, state: game.start(), line: Line::default(), names: Vec::new(), rng: rng(number) };
        let chance_of_test = DECISIONS_TESTED * (number + 1) as f64 / f64::from(decisions + 1);
        while game.turn(&trial.state) != Turn::Over && trial.names.len() < MAX_PLIES.min(about.ply_cap) {
            if let Turn::Seat(seat) = game.turn(&trial.state) {
                decisions += 1;
                look_alike = look_alike.or_else(|| trial.moves_that_look_alike(seat));
                if trial.rng.chance(chance_of_test) {
                    tested += 1;
                    without_world += u64::from(!trial.check_worlds(seat)?);
                }
            }
            let chosen = any_move(game, &trial.state, &mut trial.rng);
            let event = Event::of(game, &trial.state, chosen);
            has_hidden |= !(0..about.seats.len()).all(|seat| event.is_open_to(seat));
            trial.check_views(chosen, &event)?;
            trial.names.push(game.move_name(&trial.state, chosen));
            trial.line.moves.push(chosen);
            game.play(&mut trial.state, chosen);
        }
        game.take_fault()?;
    }
    warnings.extend(look_alike.map(|[one, other]| {
        format!(
            "bred players cannot tell the moves `{one}` and `{other}` apart, since their words are too many or too rare. Name a move by a few common words and numbers, with `-` between them"
        )
    }));
    if !has_hidden && !about.secrets.private.is_empty() {
        warnings.push(
            "every seat sees every move, roll and card, so it can work out the `private` counts too. Hide moves and rolls with `seen_by`, and leave a deck out of `counts`".to_owned(),
        );
    }
    if without_world > 0 {
        warnings.push(format!(
            "in {without_world} of {tested} positions no other game was found that fits what the mover has seen, and there `mcts` and `greedy` move at random. Let secrets come out a few at a time"
        ));
    }
    Ok(())
}

impl<G: Game> Trial<'_, G> {
    fn leak(&self, what: &str, mend: &str) -> Error {
        Error::input(format!(
            "a secret leaks {}: {what}. {mend}",
            after_at_most(&self.names, MAX_MOVES_NAMED)
        ))
    }

    /// Refuses a move that is hidden from a seat, if another in its place would show that seat something else.
    fn check_views(&mut self, chosen: Move, event: &Event) -> Result<()> {
        let Self { game, state, .. } = self;
        let about = game.description();
        let reached = child(*game, state, chosen);
        for _ in 0..OTHER_MOVES {
            let other = any_move(self.game, &self.state, &mut self.rng);
            let other_event = Event::of(self.game, &self.state, other);
            let is_blind = |&seat: &usize| !event.is_open_to(seat) && !other_event.is_open_to(seat);
            let blind: Vec<usize> = (0..about.seats.len()).filter(is_blind).collect();
            if blind.is_empty() {
                continue;
            }
            let other_reached = child(self.game, &self.state, other);
            if [&reached, &other_reached].iter().any(|state| self.game.turn(state) == Turn::Over) {
                continue;
            }
            for seat in blind {
                let [one_view, other_view] =
                    [&reached, &other_reached].map(|state| view(self.game, state, seat));
                let listing_of =
                    |cell: usize| about.secrets.listings.iter().find(|listing| listing.cells.contains(&cell));
                let leaks = |&cell: &usize| {
                    one_view[cell] != other_view[cell]
                        && !listing_of(cell).is_some_and(|listing| listing.reveals)
                };
                let Some(cell) = (0..one_view.len()).find(leaks) else { continue };
                self.game.take_fault()?;
                let [one, other] = [chosen, other].map(|named| self.game.move_name(&self.state, named));
                let listing = listing_of(cell);
                let what = format!(
                    "{} does not see whether `{one}` or `{other}` comes next, but can tell from `{}`",
                    about.seats[seat],
                    listing.map_or(&about.cells[cell], |listing| &listing.name)
                );
                let mend = match (about.language, listing) {
                    (RulesLanguage::Rust, _) => {
                        "Leave that out of its view. If it is meant to show, change it at a later move or roll"
                    }
                    (RulesLanguage::Luau, None) => {
                        "Every seat sees the board, so keep what is hidden in a `private` count with a `width` and a `height`"
                    }
                    (RulesLanguage::Luau, Some(_)) => {
                        "Keep it only in its owner's entry of a `private` count, or outside `counts`. If it is meant to show, give that count `reveals = true`"
                    }
                };
                return Err(self.leak(&what, mend));
            }
        }
        Ok(())
    }

    /// Refuses any difference between the true world and others that fit. Returns whether there were any.
    fn check_worlds(&mut self, seat: usize) -> Result<bool> {
        let trail = Trail::of(self.game, &self.line, seat)?.without_last_choices();
        let Some(mut worlds) = Worlds::find(self.game, &trail, &mut self.rng, &mut || false) else {
            return self.game.take_fault().map(|()| false);
        };
        for _ in 0..OTHER_WORLDS {
            let world = worlds.draw(&mut self.rng);
            let difference = self.difference(&world, seat);
            self.game.take_fault()?;
            if let Some((what, mend)) = difference {
                return Err(self.leak(&format!("{what}, {}", self.name_other(&world)), mend));
            }
        }
        Ok(true)
    }

    /// What the mover could tell a world from the true one by, and the mend.
    fn difference(&self, world: &World<G::State>, seat: usize) -> Option<(String, &'static str)> {
        let game = self.game;
        let about = game.description();
        let mover = &about.seats[seat];
        let states = [&self.state, &world.state];
        let [true_moves, other_moves] = states.map(|state| legal_moves(game, state));
        if hash_of_choices(game, &self.state, &true_moves)
            != hash_of_choices(game, &world.state, &other_moves)
        {
            let [one, other] =
                [(&self.state, true_moves), (&world.state, other_moves)].map(|(state, moves)| {
                    moves.into_iter().map(|legal| game.move_name(state, legal)).collect::<Vec<_>>()
                });
            let what = match one.iter().chain(&other).find(|name| one.contains(name) != other.contains(name))
            {
                Some(name) => format!("whether {mover} may play `{name}` depends on what it has not seen"),
                None => format!("the order of {mover}'s moves depends on what it has not seen"),
            };
            return Some((what, "Offer the same moves either way, or first show it what they depend on"));
        }
        let [one, other] = states.map(|state| all_features(game, state, seat));
        if let Some(feature) = (0..one.len()).find(|&feature| one[feature] != other[feature]) {
            let what = format!(
                "the feature `{}` depends on what {mover} has not seen",
                about.features[feature].name
            );
            return Some((what, "Work it out from the view alone"));
        }
        let differs = |&player: &usize| {
            game.scripted_move(&self.state, player) != game.scripted_move(&world.state, player)
        };
        let player = (0..about.players.len()).find(differs)?;
        let what = format!(
            "the move of the player `{}` depends on what {mover} has not seen",
            about.players[player]
        );
        Some((what, "Let its moves hold no part of the state"))
    }

    /// Names the first move in which a world differs from the true one.
    fn name_other(&self, world: &World<G::State>) -> String {
        let mut state = self.game.start();
        for (ply, (&chosen, name)) in world.moves.iter().zip(&self.names).enumerate() {
            let other = self.game.move_name(&state, chosen);
            if other != *name {
                return format!("such as whether move {} was `{name}` or `{other}`", ply + 1);
            }
            self.game.play(&mut state, chosen);
        }
        "or on something outside the state".to_owned()
    }

    /// Two legal moves that are the same to a bred player.
    fn moves_that_look_alike(&self, seat: usize) -> Option<[String; 2]> {
        let survey = Survey::of(self.game);
        let moves = legal_moves(self.game, &self.state);
        let mut cells = Vec::new();
        survey.write_rows(self.game, &self.state, seat, &moves, &mut cells);
        let mut rows: Vec<_> = cells.chunks(survey.for_players.cells.len()).zip(moves).collect();
        rows.sort_unstable();
        let pair = rows.windows(2).find(|pair| pair[0].0 == pair[1].0)?;
        Some([pair[0].1, pair[1].1].map(|named| self.game.move_name(&self.state, named)))
    }
}

fn legal_moves<G: Game>(game: &G, state: &G::State) -> Vec<Move> {
    let mut moves = Vec::new();
    game.moves(state, &mut moves);
    moves
}
