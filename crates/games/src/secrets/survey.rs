//! What random games show of a game with secrets: its moves, the cards that they need, its size and its stakes.
//!
//! Saved players read their cells in the order that is found here, so these games must never change.

use std::collections::BTreeMap;

use base::Stream;

use super::audience::{Event, MoveId};
use super::vocabulary::Vocabulary;
use crate::formula::Expr;
use crate::walk::any_move;
use crate::{Cell, Description, Feature, Game, Move, Turn};

/// No further game is begun after this many, or once this many plies and legal moves have been met.
const MAX_GAMES: u64 = 1000;
const MAX_WORK: usize = 100_000;
/// A move needs a card if its seat had been dealt that this often when it was legal, and this much more often than usual.
const LEAST_SHARE: f64 = 0.7;
const LEAST_EXCESS: f64 = 0.2;
/// In a game of up to about this many positions, a row ends in this many digits of its own hash. A table over two of
/// them has an entry for nearly every row to itself, and three such tables tell all rows apart.
const MAX_POSITIONS_TO_HASH: f64 = 150_000.0;
const HASH_CELLS: usize = 6;

#[derive(Debug)]
pub struct Survey {
    /// The game as genomes are told of it. A row has the mover's view, a flag for each seat but the first, one move,
    /// and in a small game a hash of all that.
    pub for_players: Description,
    /// The same for a critic, which in training also sees each other seat's private cells.
    pub for_critics: Description,
    /// The mean and the standard deviation of a seat's payoff. The second is never 0.
    pub mean_payoff: f64,
    pub payoff_spread: f64,
    /// About how many positions the game's tree has (Knuth, 1975).
    pub positions: f64,
    pub vocabulary: Vocabulary,
    needs: BTreeMap<MoveId, MoveId>,
}

/// Totals over the games so far.
#[derive(Default)]
struct Census {
    games: u64,
    work: usize,
    positions: f64,
    payoffs: Vec<f64>,
    /// Each legal move's name, and how often it was legal.
    moves: BTreeMap<MoveId, (String, u64)>,
    decisions: u64,
    /// How often the mover had been dealt each card in secret: at any decision, and where each move was legal.
    held: BTreeMap<MoveId, u64>,
    held_with: BTreeMap<(MoveId, MoveId), u64>,
}

impl Survey {
    /// The game's survey, which is made when it is first needed.
    pub fn of<G: Game>(game: &G) -> &Self {
        let about = game.description();
        about.survey.get_or_init(|| {
            let mut census = Census::default();
            while census.games < MAX_GAMES && census.work < MAX_WORK {
                crate::quiet::quietly(|| census.play(game));
                // An error in the rules is reported where a game meets it, with the moves that led there.
                let _ = game.take_fault();
            }
            census.finish(about)
        })
    }

    /// The card without which another seat could hardly have made this move.
    pub(super) fn need(&self, id: MoveId) -> Option<MoveId> {
        self.needs.get(&id).copied()
    }

    /// Appends a row of [`Self::for_players`] for each of these legal moves.
    pub fn write_rows<G: Game>(
        &self,
        game: &G,
        state: &G::State,
        seat: usize,
        moves: &[Move],
        rows: &mut Vec<Cell>,
    ) {
        let about = game.description();
        let width = self.for_players.cells.len();
        let first = rows.len();
        let seen = about.cells.len();
        rows.resize(first + width, 0);
        game.view(state, seat, &mut rows[first..][..seen]);
        if seat > 0 {
            rows[first + seen + seat - 1] = 1;
        }
        for _ in 1..moves.len() {
            rows.extend_from_within(first..first + width);
        }
        for (row, &legal) in rows[first..].chunks_exact_mut(width).zip(moves) {
            let (row, digits) = row.split_at_mut(width - self.for_players.hash_cells.len());
            self.vocabulary.write(game, state, legal, &mut row[seen + about.seats.len() - 1..]);
            if !digits.is_empty() {
                let base = self.for_players.levels(width - 1) as u64;
                let mut hash =
                    row.iter().map(|&cell| cell as u64).fold(game.move_id(state, legal), base::mix);
                for digit in digits {
                    *digit = (hash % base) as Cell;
                    hash /= base;
                }
            }
        }
    }
}

impl Census {
    fn play<G: Game>(&mut self, game: &G) {
        let about = game.description();
        let seats = about.seats.len();
        let mut rng = Stream::new(self.games).purpose("secrets").rng();
        let mut state = game.start();
        let mut dealt = vec![Vec::new(); seats];
        let mut moves = Vec::new();
        let mut width = 1.0;
        self.games += 1;
        for _ in 0..about.ply_cap {
            let turn = game.turn(&state);
            moves.clear();
            if turn != Turn::Over {
                game.moves(&state, &mut moves);
            }
            if moves.is_empty() {
                break;
            }
            self.work += 1;
            width *= moves.len() as f64;
            self.positions += width;
            if let Turn::Seat(seat) = turn {
                self.decide(game, &state, &moves, dealt.get(seat).map_or(&[], Vec::as_slice));
            }
            let chosen = any_move(game, &state, &mut rng);
            let event = Event::of(game, &state, chosen);
            if turn == Turn::Chance && !(0..seats).all(|seat| event.reaches(seat)) {
                for (_, cards) in dealt.iter_mut().enumerate().filter(|&(seat, _)| event.reaches(seat)) {
                    if !cards.contains(&event.id) {
                        cards.push(event.id);
                    }
                }
            }
            game.play(&mut state, chosen);
        }
        let scores = game.scores(&state);
        self.payoffs.extend((0..seats).map(|seat| about.scoring.payoff(&scores[..seats], seat)));
    }

    fn decide<G: Game>(&mut self, game: &G, state: &G::State, moves: &[Move], dealt: &[MoveId]) {
        self.work += moves.len();
        self.decisions += 1;
        for &card in dealt {
            *self.held.entry(card).or_default() += 1;
        }
        for &legal in moves {
            let id = game.move_id(state, legal);
            self.moves.entry(id).or_insert_with(|| (game.move_name(state, legal), 0)).1 += 1;
            for &card in dealt {
                *self.held_with.entry((id, card)).or_default() += 1;
            }
        }
    }

    fn needs(&self) -> BTreeMap<MoveId, MoveId> {
        let mut best: BTreeMap<MoveId, (f64, MoveId)> = BTreeMap::new();
        for (&(id, card), &times) in &self.held_with {
            let share = times as f64 / self.moves[&id].1 as f64;
            let excess = share - self.held[&card] as f64 / self.decisions as f64;
            if share >= LEAST_SHARE && excess > best.get(&id).map_or(LEAST_EXCESS, |&(most, _)| most) {
                best.insert(id, (excess, card));
            }
        }
        best.into_iter().map(|(id, (_, card))| (id, card)).collect()
    }

    fn finish(self, about: &Description) -> Survey {
        let vocabulary = Vocabulary::new(&self.moves);
        let positions = self.positions / self.games as f64;
        let for_players = describe_rows(about, &vocabulary, positions);
        let mut for_critics = for_players.clone();
        for later in 1..about.seats.len() {
            for &cell in &about.secrets.private {
                add_cell(
                    &mut for_critics,
                    format!("{}_of_{later}", about.cells[cell]),
                    about.levels(cell) as Cell - 1,
                );
            }
        }
        let count = self.payoffs.len() as f64;
        let mean_payoff = self.payoffs.iter().sum::<f64>() / count;
        let variance = self.payoffs.iter().map(|payoff| (payoff - mean_payoff).powi(2)).sum::<f64>() / count;
        Survey {
            for_players,
            for_critics,
            mean_payoff,
            payoff_spread: if variance > 0.0 { variance.sqrt() } else { 1.0 },
            positions,
            needs: self.needs(),
            vocabulary,
        }
    }
}

/// A row is to a genome as a position of a game without dice, and with no symmetry since names have none.
fn describe_rows(about: &Description, vocabulary: &Vocabulary, positions: f64) -> Description {
    let mut rows = Description {
        spec: about.spec.clone(),
        layout: about.layout,
        topology: about.topology.clone(),
        neutral_kinds: about.neutral_kinds,
        features: about.features.clone(),
        ..Description::new(&about.name, about.cells.clone(), about.contents.clone(), about.ply_cap)
    };
    // With one seat a genome would take its outputs for scores.
    if about.seats.len() > 1 {
        rows.seats.clone_from(&about.seats);
    }
    let seats = (2..=about.seats.len()).map(|seat| (format!("in_seat_{seat}"), 1));
    for (name, most) in seats.chain(vocabulary.cells()) {
        add_cell(&mut rows, name, most);
    }
    if positions <= MAX_POSITIONS_TO_HASH {
        let first = rows.cells.len();
        let base = ((2.0 * positions).sqrt() as Cell).max(32);
        (1..=HASH_CELLS).for_each(|digit| add_cell(&mut rows, format!("hash_{digit}"), base - 1));
        rows.features.truncate(rows.features.len() - HASH_CELLS);
        rows.hash_cells = first..rows.cells.len();
    }
    rows
}

fn add_cell(rows: &mut Description, mut name: String, most: Cell) {
    while rows
        .features
        .iter()
        .map(|feature| &feature.name)
        .chain(&rows.cells)
        .any(|taken| taken.eq_ignore_ascii_case(&name))
    {
        name.push('_');
    }
    rows.features.push(Feature::new(&name, Expr::cell(rows.cells.len())));
    rows.symmetries[0].push(rows.cells.len());
    rows.cells.push(name);
    rows.contents.usual.push(most);
}
