//! Othello on bitboards. Bit 0 is `a1`, the top left, and bits run along the rows.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod features;
mod geometry;
mod kernel;
mod lockstep;
mod portable;

use base::Result;
use base::simd::{Simd, bits};

use crate::drawing::{Colour, Drawing};
use crate::setup::Setup;
use crate::{
    Cell, Description, FastPaths, Game, LOCKSTEP, Move, Phase, PlacementSink, Scores, SolverHints,
    StandardGame, Turn, placements, share,
};
use geometry::GRID;

/// The pass, which is the number after the last square.
const PASS: Move = 64;

/// A corner of the standard weighted squares of Yoshioka, Ishii and Ito, in hundredths.
const STANDARD_CORNER: [[i16; 4]; 4] = [[100, -25, 10, 5], [-25, -25, 1, 1], [10, 1, 5, 2], [5, 1, 2, 1]];

/// The standard weight of a square, in hundredths.
pub fn standard_weight(square: usize) -> i16 {
    let fold = |index: usize| index.min(7 - index);
    STANDARD_CORNER[fold(square / 8)][fold(square % 8)]
}

/// The rules. A move is a square.
pub struct Othello {
    description: Description,
    simd: Simd,
}

/// The discs as the seat to move sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    mine: u64,
    theirs: u64,
    /// The squares that the seat to move can play on.
    legal: u64,
    seat: u8,
    over: bool,
}

impl Board {
    /// The discs of `seat`, and then those of the other seat.
    #[inline(always)]
    fn discs(&self, seat: usize) -> [u64; 2] {
        if seat == usize::from(self.seat) { [self.mine, self.theirs] } else { [self.theirs, self.mine] }
    }
}

impl Othello {
    pub fn new(simd: Simd) -> Self {
        let description = Description {
            opening_plies: 6,
            features: features::all(),
            clock: Phase { cells: Vec::new(), first: 5, span: 60 },
            yardsticks: vec!["greedy".to_owned(), "swh".to_owned()],
            standard_game: Some(StandardGame::Othello),
            drawing: Drawing {
                title: "Othello".to_owned(),
                rules: "Put down a disc so that it traps a line of the other side's discs against one of your own. They all \
                        turn over. A side with no such move passes. When neither can move, the one with more discs wins."
                    .to_owned(),
                background: Some(Colour::of("felt")),
                ..Drawing::default()
            },
            ..Description::board("othello", GRID, ["Black", "White"], 128)
        };
        Self { description, simd }
    }

    #[inline(always)]
    fn board(&self, mine: u64, theirs: u64, seat: u8) -> Board {
        let legal = kernel::moves(self.simd, mine, theirs);
        let over = legal == 0 && kernel::moves(self.simd, theirs, mine) == 0;
        Board { mine, theirs, legal, seat, over }
    }

    /// Whether neither seat can move. A cheap test settles most positions without generating moves.
    #[inline(always)]
    fn is_over(&self, one: u64, other: u64) -> bool {
        // Unlike discs one above the other, with an empty square in line, are a move for somebody.
        let unlike = one & other >> 8 | other & one >> 8;
        let moves_in_columns = (unlike >> 8 | unlike << 16) & !(one | other);
        moves_in_columns == 0 && self.board(one, other, 0).over
    }

    fn board_of(&self, setup: &Setup) -> Board {
        let discs = |seat| setup.cells_of(seat).fold(0, |set, cell| set | 1 << cell);
        self.board(discs(setup.mover), discs(setup.mover ^ 1), setup.mover as u8)
    }
}

impl Game for Othello {
    type State = Board;

    fn description(&self) -> &Description {
        &self.description
    }

    #[inline(always)]
    fn start(&self) -> Board {
        self.board(0x0000_0008_1000_0000, 0x0000_0010_0800_0000, 0)
    }

    #[inline(always)]
    fn turn(&self, board: &Board) -> Turn {
        if board.over { Turn::Over } else { Turn::Seat(board.seat.into()) }
    }

    #[inline(always)]
    fn moves(&self, board: &Board, moves: &mut Vec<Move>) {
        if board.legal == 0 {
            moves.push(PASS);
        }
        moves.extend(bits(board.legal).map(|square| square as Move));
    }

    #[inline(always)]
    fn play(&self, board: &mut Board, chosen: Move) {
        let Board { mut mine, mut theirs, seat, .. } = *board;
        if chosen < PASS {
            let turned = kernel::flips(self.simd, mine, theirs, chosen as usize);
            mine |= turned | 1 << chosen;
            theirs ^= turned;
        }
        *board = self.board(theirs, mine, seat ^ 1);
    }

    #[inline(always)]
    fn scores(&self, board: &Board) -> Scores {
        let [black, white] = board.discs(0).map(|discs| discs.count_ones().into());
        [black, white, 0.0, 0.0, 0.0, 0.0]
    }

    #[inline(always)]
    fn view(&self, board: &Board, seat: usize, cells: &mut [Cell]) {
        let [mine, theirs] = board.discs(seat);
        placements::spread(mine, theirs, &mut cells[..GRID.cells()]);
    }

    fn move_name(&self, _: &Board, named: Move) -> String {
        self.description.cells.get(named as usize).map_or(crate::PASS, String::as_str).to_owned()
    }

    #[inline(always)]
    fn features(&self, board: &Board, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        let discs = board.discs(seat);
        for &feature in wanted {
            values.push(features::squares(self.simd, feature, discs).count_ones().into());
        }
    }

    #[inline(always)]
    fn clock(&self, board: &Board, _: &mut Vec<Cell>) -> i64 {
        (board.mine | board.theirs).count_ones().into()
    }

    /// Empty squares go to the winner.
    #[inline(always)]
    fn winners_bonus(&self, board: &Board) -> f64 {
        (board.mine | board.theirs).count_zeros().into()
    }

    #[inline(always)]
    fn random_move(&self, board: &Board, random_bits: u32, _: &mut Vec<Move>) -> Move {
        // With no square to pick, this is 64: the pass.
        self.simd.any_bit(board.legal, random_bits) as Move
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> Option<u64> {
        Some(base::mix(base::mix(0, board.mine), board.theirs))
    }

    fn solver_hints(&self, _: &Board) -> SolverHints {
        SolverHints { banked: 0.0, reach: 64.0 }
    }

    fn with_board(&self, board: &Board, cells: &[Cell]) -> Option<Board> {
        let Turn::Seat(mover) = self.turn(board) else { return None };
        Some(self.board_of(&Setup::from_view(cells, mover)))
    }

    /// A position is an OBF line: 64 squares, the side to move, and anything after a semicolon.
    fn read_position(&self, text: &str) -> Result<Board> {
        Ok(self.board_of(&Setup::read(text, GRID.cells())?))
    }

    /// Empty squares go to the winner, and are shared in a draw.
    fn tournament_scores(&self, board: &Board) -> Option<Scores> {
        let mut scores = self.scores(board);
        let empty = self.winners_bonus(board);
        let blacks_share = share(&scores[..2], 0);
        scores[0] += empty * blacks_share;
        scores[1] += empty * (1.0 - blacks_share);
        Some(scores)
    }
}

impl FastPaths<Self> for Othello {
    const HAS_LOCKSTEP: bool = true;

    #[inline(always)]
    fn placements(game: &Self, board: &Board, endings: bool, placements: &mut impl PlacementSink) -> bool {
        let Board { mine, theirs, legal, .. } = *board;
        let flips = kernel::flipper(game.simd, mine, theirs);
        placements.fill(
            mine,
            theirs,
            bits(legal),
            #[inline(always)]
            |square| {
                let turned = flips(square);
                let ends = endings && game.is_over(mine | turned | 1 << square, theirs ^ turned);
                (square as Move, turned, ends)
            },
        );
        legal != 0
    }

    #[inline(always)]
    fn play_in_lockstep(
        game: &Self,
        boards: &mut [Board; LOCKSTEP],
        random_bits: impl FnMut(usize) -> [u32; LOCKSTEP],
        moves: &mut Vec<[Move; LOCKSTEP]>,
    ) -> [usize; LOCKSTEP] {
        let mut discs = [[0; LOCKSTEP]; 2];
        for (lane, board) in boards.iter().enumerate() {
            discs[0][lane] = board.mine;
            discs[1][lane] = board.theirs;
        }
        game.simd.run_wide(
            #[inline(always)]
            || lockstep::play_out(game.simd, &mut discs, random_bits, moves),
        );
        std::array::from_fn(|lane| {
            boards[lane] =
                Board { mine: discs[0][lane], theirs: discs[1][lane], legal: 0, over: true, ..boards[lane] };
            // The passes after a game's end are not part of it.
            moves.iter().rposition(|ply| ply[lane] != PASS).map_or(0, |last| last + 1)
        })
    }
}
