-- Type definitions for playbreed's rules files. In luau-lsp, list this file under
-- `luau-lsp.types.definitionFiles`, and write `local game = {} :: Game<MyState, MyMove>`.

export type Symmetry = "left-right" | "top-bottom" | "half-turn" | "diagonal" | "quarter-turn" | "all"

-- A cell's number from 1, or its name, such as "a1".
export type Cell = number | string

-- Describes `state.board`: one list, row by row from the top left, or a list of rows.
export type Board = {
	width: number,
	height: number,
	-- A cell holds 0, or (seat - 1) * kinds + kind. The default is 1.
	kinds: number?,
	-- With this, cells hold counts up to about `max` instead of pieces.
	max: number?,
	symmetries: { Symmetry }?,
	-- How to turn the board so that the second seat sees it as the first does.
	second_seat_sees: Symmetry?,
	-- Kinds of piece that belong to nobody. They are numbered after those of all the seats.
	neutral: number?,
	-- Which cells touch: a word, or for each cell a list.
	neighbours: ("all" | "sides" | "corners" | "hexagons" | { { Cell } })?,
	-- Cells that are no part of the board.
	unused: { Cell }?,
	-- Sets of cells that belong together.
	regions: { { Cell } }?,
}

-- Describes `state[name]`: a whole number of 0 or more, or a list of them.
export type Count = {
	name: string,
	-- Required, unless it is an index.
	max: number?,
	per_seat: boolean?,
	length: number?,
	-- In place of `length`: the list is a grid, and turns with the board.
	width: number?,
	height: number?,
	-- The state holds one place of the list, from 1, or 0 for none.
	index: boolean?,
}

export type Game<State, Move> = {
	seats: (number | { string })?,
	board: Board?,
	counts: { Count }?,
	-- Each says, for `board` or a count, where each of its places goes.
	symmetries: { { [string]: { Cell } } }?,
	max_plies: number?,
	opening_plies: number?,

	start: () -> State,
	turn: (state: State) -> number | "dice" | "over",
	moves: (state: State) -> { Move },
	play: (state: State, move: Move) -> (),
	scores: (state: State) -> { number },

	-- The faces, and their weights if they are not equally likely.
	dice: ((state: State) -> ({ any }, { number }?))?,
	roll: ((state: State, face: any) -> ())?,
	move_name: ((state: State, move: Move) -> string)?,
	features: { [string]: (state: State, seat: number) -> number }?,
	players: { [string]: (state: State, moves: { Move }) -> Move }?,
}

-- Reads an option from the command line. With a list of words, the first is the default.
declare option: ((name: string, default: number, lowest: number?, highest: number?) -> number)
	& ((name: string, default: boolean) -> boolean)
	& ((name: string, choices: { string }) -> string)

-- The faces of `count` dice and their weights, as `dice` returns them. There are 6 sides by default.
-- A face is the sorted list of what the dice show, or their sum. The lists are frozen.
declare function dice_throws(count: number, sides: number?): ({ { number } }, { number })
declare function dice_sums(count: number, sides: number?): ({ number }, { number })
