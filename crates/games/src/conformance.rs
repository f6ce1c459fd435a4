//! The checks that every game must pass, and a readable playthrough to keep as a golden file.

use std::collections::HashSet;

use base::{Result, Rng, Stream, refuse};

use crate::position::{self, Line};
use crate::{Cell, Game, Move, Placements, Turn, diagram, placements, record, roll};

/// Plays `games` random games and returns the first broken promise, with the moves that led there.
pub fn check<G: Game>(game: &G, games: u64) -> Result<()> {
    check_description(game)?;
    (0..games).try_for_each(|trial| {
        let (mut state, mut names) = (game.start(), Vec::new());
        let mut rng = Stream::new(trial).purpose("conformance").rng();
        loop {
            let checked = check_state(game, &state);
            // A fault in the rules explains whatever else went wrong.
            game.take_fault()?;
            checked.map_err(|error| error.at(after(&names)))?;
            if game.turn(&state) == Turn::Over || names.len() == game.description().ply_cap {
                return Ok(());
            }
            let chosen = any_move(game, &state, &mut rng);
            names.push(game.move_name(&state, chosen));
            game.play(&mut state, chosen);
        }
    })
}

/// Says where in a game something happened.
pub(crate) fn after(moves: &[String]) -> String {
    const MOST_NAMED: usize = 200;
    match moves.len() {
        0 => "at the start".to_owned(),
        1..=MOST_NAMED => format!("after the moves {}", moves.join(" ")),
        count => format!("after {count} moves that end {}", moves[count - MOST_NAMED..].join(" ")),
    }
}

/// A random move, or a roll of the dice, in a game that is not over.
pub fn any_move<G: Game>(game: &G, state: &G::State, rng: &mut Rng) -> Move {
    match game.turn(state) {
        Turn::Chance => roll(game, state, rng, &mut Vec::new()),
        _ => game.random_move(state, rng.bits() as u32, &mut Vec::new()),
    }
}

/// Every move with the position that it leads to.
pub(crate) fn children<G: Game>(game: &G, state: &G::State) -> Vec<(Move, G::State)> {
    let mut moves = Vec::new();
    if game.turn(state) != Turn::Over {
        game.moves(state, &mut moves);
    }
    let child = |chosen| {
        let mut child = state.clone();
        game.play(&mut child, chosen);
        (chosen, child)
    };
    moves.into_iter().map(child).collect()
}

/// One random game, move by move, with a diagram now and then.
pub fn playthrough<G: Game>(game: &G) -> Result<String> {
    let about = game.description();
    let mut position = position::open(game, &Line::default())?;
    let mut rng = Stream::new(1).purpose("playthrough").rng();
    let mut text = format!("{}\nfeatures: {}\n", about.spec, about.feature_names().join(" "));
    loop {
        let (ply, legal) = (position.history().len(), position.legal()?);
        if ply % 10 == 0 || legal.is_empty() {
            let features = all_features(game, &position.line().state(game)?, 0);
            let board = diagram::board(about, &position.cells(0)?);
            text += &format!("\n{board}scores {:?}, features {features:?}\n\n", position.scores()?);
        }
        if legal.is_empty() {
            return Ok(text);
        }
        let (chosen, name) = rng.pick(&legal);
        text += &format!("{}. {:?} plays {name} of {}\n", ply + 1, position.turn(), record::list(&legal));
        position.play(*chosen)?;
    }
}

fn check_description<G: Game>(game: &G) -> Result<()> {
    let about = game.description();
    let identity: Vec<usize> = (0..about.cells.len()).collect();
    if about.symmetries.first() != Some(&identity) {
        refuse!("the first symmetry must leave every cell where it is");
    }
    for symmetry in &about.symmetries {
        let mut sorted = symmetry.clone();
        sorted.sort_unstable();
        if sorted != identity {
            refuse!("a symmetry must name every cell once, and {symmetry:?} does not");
        }
    }
    if about.grid().is_some_and(|grid| grid.cells() > about.cells.len()) {
        refuse!("the grid is larger than the {} cells", about.cells.len());
    }
    Ok(())
}

pub(crate) fn view<G: Game>(game: &G, state: &G::State, seat: usize) -> Vec<Cell> {
    let mut cells = vec![Cell::MIN; game.description().cells.len()];
    game.view(state, seat, &mut cells);
    cells
}

fn all_features<G: Game>(game: &G, state: &G::State, seat: usize) -> Vec<f64> {
    let mut values = Vec::new();
    game.features(state, seat, &Vec::from_iter(0..game.description().features.len()), &mut values);
    values
}

fn check_state<G: Game>(game: &G, state: &G::State) -> Result<()> {
    let about = game.description();
    (0..about.seats.len()).try_for_each(|seat| check_view(game, state, seat))?;
    if game.clock(state, &mut Vec::new()) != about.clock.read(&view(game, state, 0)) {
        refuse!("the clock disagrees with the cells");
    }
    if !game.scores(state).iter().all(|score| score.is_finite()) {
        refuse!("a score is not a finite number");
    }
    match game.turn(state) {
        Turn::Over => Ok(()),
        Turn::Chance if !about.has_dice => refuse!("dice are rolled in a game that declares none"),
        Turn::Seat(seat) if seat >= about.seats.len() => {
            refuse!("it is the turn of a seat that does not exist")
        }
        turn => check_moves(game, state, turn),
    }
}

fn check_view<G: Game>(game: &G, state: &G::State, seat: usize) -> Result<()> {
    let about = game.description();
    let cells = view(game, state, seat);
    for (cell, &content) in cells.iter().enumerate() {
        if content < 0 || about.contents.holds_piece(cell) && content as usize >= about.levels(cell) {
            refuse!("cell {} holds {content}, which is out of range", about.cells[cell]);
        }
    }
    let mut derived = cells.clone();
    about.view_from(&view(game, state, 0), seat, &mut derived);
    if derived != cells {
        refuse!(
            "the view of seat {seat} is not the first seat's with the pieces renumbered and the cells moved as `sources` says"
        );
    }
    for (feature, value) in about.features.iter().zip(all_features(game, state, seat)) {
        let expected = feature.formula.as_ref().map_or(value, |formula| formula.value(&cells, &[]));
        if value != expected || !value.is_finite() {
            refuse!("feature {} is {value}, but its formula gives {expected}", feature.name);
        }
    }
    Ok(())
}

fn check_moves<G: Game>(game: &G, state: &G::State, turn: Turn) -> Result<()> {
    let mut moves = Vec::new();
    game.moves(state, &mut moves);
    if moves.is_empty() {
        refuse!("the game is not over, but there is no move; offer a pass or end the game");
    }
    let mut twice = moves.clone();
    game.moves(state, &mut twice);
    if twice != moves.repeat(2) {
        refuse!("asking for the moves twice gives different lists");
    }
    let mut names = HashSet::new();
    for &legal in &moves {
        let name = game.move_name(state, legal);
        if name.is_empty() || name.contains([' ', ',', ';', '#']) || !names.insert(name.to_lowercase()) {
            refuse!("the move name `{name}` is empty, used twice, or holds a space or one of , ; #");
        }
        if turn == Turn::Chance && !(game.odds(state, legal) > 0.0 && game.odds(state, legal).is_finite()) {
            refuse!("the die face {name} needs a positive weight");
        }
    }
    let Turn::Seat(seat) = turn else { return Ok(()) };
    for luck in [0, 1 << 31, u32::MAX] {
        if !moves.contains(&game.random_move(state, luck, &mut Vec::new())) {
            refuse!("a random move is not legal");
        }
    }
    check_placements(game, state, seat, &moves)
}

fn check_placements<G: Game>(game: &G, state: &G::State, seat: usize, moves: &[Move]) -> Result<()> {
    let mut lane = Placements::default();
    if !game.placements(state, true, &mut lane) {
        return Ok(());
    }
    if lane.moves[..lane.count] != *moves {
        refuse!("the placements are not the legal moves in their order");
    }
    for (index, (cell, turned)) in lane.iter().enumerate() {
        let mut next = state.clone();
        game.play(&mut next, moves[index]);
        let mut expected = vec![0; game.description().cells.len()];
        placements::spread(lane.mine | turned | 1 << cell, lane.theirs ^ turned, &mut expected);
        let turn = if lane.endings >> index & 1 == 1 { Turn::Over } else { Turn::Seat(1 - seat) };
        if view(game, &next, seat) != expected || game.turn(&next) != turn {
            refuse!("the placement {} differs from playing it", game.move_name(state, moves[index]));
        }
    }
    Ok(())
}
