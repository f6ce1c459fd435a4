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
	-- In place of `length`: the list has a place for each kind of card.
	cards: boolean?,
	-- Each seat sees only its own entry. It needs `per_seat`.
	private: boolean?,
	-- It is meant to tell something of a hidden move or card, so `check` does not call that a leak.
	reveals: boolean?,
}

-- How many cards of each kind it holds.
export type Pile = { number }

-- A name such as "red", "#dcb468", or a seat's number for that seat's colour.
export type Colour = string | number
export type Text = string | number

export type Piece = {
	shape: ("disc" | "square" | "tile" | "triangle" | "diamond" | "cross" | "ring" | "text")?,
	colour: Colour?,
	label: Text?,
	name: Text?,
}

export type CountStyle = "numbers" | "track" | "dice" | "dice-by-face" | "sheet" | "hand" | "cards" | "pile" | "regions" | "hidden"

export type CountHints = {
	style: CountStyle?,
	label: Text?,
	-- The names of a list's items, of an index's places, or of a single number's values from 1.
	names: { Text }?,
	-- The length of each track.
	lengths: { number }?,
	colour: Colour?,
	-- The word that begins the moves which its dice or cards make.
	verb: string?,
}

-- How the game looks. It never changes a result.
export type Drawing = {
	title: Text?,
	rules: string?,
	-- One for each seat.
	colours: { string }?,
	background: Colour?,
	board: ("squares" | "chequered" | "hexagons" | "points" | "holes" | "edges" | "walls")?,
	borders: { top: Colour?, bottom: Colour?, left: Colour?, right: Colour? }?,
	-- For a board of points: the cells that each line joins, and an { x, y } for every cell.
	lines: { { Cell } }?,
	places: { { number } }?,
	regions: { { Cell } }?,
	unused: { Cell }?,
	cell_names: { Text }?,
	-- One for each kind of piece, or for each number that a cell can hold.
	pieces: { Piece }?,
	winning_line: number?,
	counts: { [string]: CountStyle | CountHints }?,
	-- What is shown for moves, and for faces and cards, by their names.
	moves: { [any]: Text }?,
	faces: { [any]: Text }?,
	pips: boolean?,
	-- The size of a picture of shapes that takes the board's place.
	canvas: { width: number, height: number }?,
}

export type Shape = {
	shape: "circle" | "rectangle" | "line" | "polygon" | "text",
	x: number?,
	y: number?,
	width: number?,
	height: number?,
	radius: number?,
	points: { { number } }?,
	text: Text?,
	size: number?,
	fill: Colour?,
	stroke: Colour?,
	thickness: number?,
	-- The name of the move that a click on it makes.
	move: Text?,
	name: Text?,
}

export type Game<State, Move> = {
	seats: (number | { string })?,
	board: Board?,
	counts: { Count }?,
	-- Each says, for `board` or a count, where each of its places goes.
	symmetries: { { [string]: { Cell } } }?,
	max_plies: number?,
	opening_plies: number?,
	-- The names of the kinds of card, or how many there are.
	cards: (number | { string })?,
	-- The seats of each team.
	teams: { { number } }?,
	-- With this, scores are amounts, and no seat wins or loses more.
	stakes: number?,
	drawing: Drawing?,

	start: () -> State,
	-- A list of seats choose at the same time.
	turn: (state: State) -> number | { number } | "dice" | "over",
	-- Only a game with secrets is given `seat`, here and in `players`.
	moves: (state: State, seat: number) -> { Move },
	-- Required, unless all moves go to `play_together`.
	play: ((state: State, move: Move, seat: number) -> ())?,
	scores: (state: State) -> { number },

	-- The faces, and their weights if they are not equally likely.
	dice: ((state: State) -> ({ any }, { number }?))?,
	roll: ((state: State, face: any) -> ())?,
	-- The choices of the seats that `turn` listed, by seat.
	play_together: ((state: State, moves: { [number]: Move }) -> ())?,
	-- Who sees a move, or with no `seat` a face of the dice. All do if it returns nil.
	seen_by: ((state: State, move: any, seat: number?) -> (number | { number })?)?,
	-- Called after each card of a `deal` has reached its pile.
	dealt: ((state: State, card: number, pile: Pile) -> ())?,
	move_name: ((state: State, move: Move) -> string)?,
	draw: ((state: State, seat: number) -> { Shape })?,
	features: { [string]: (state: State, seat: number) -> number }?,
	players: { [string]: (state: State, moves: { Move }, seat: number) -> Move }?,
}

-- Reads an option from the command line. With a list of words, the first is the default.
declare option: ((name: string, default: number, lowest: number?, highest: number?) -> number)
	& ((name: string, default: boolean) -> boolean)
	& ((name: string, choices: { string }) -> string)

-- The faces of `count` dice and their weights, as `dice` returns them. There are 6 sides by default.
-- A face is the sorted list of what the dice show, or their sum. The lists are frozen.
declare function dice_throws(count: number, sides: number?): ({ { number } }, { number })
declare function dice_sums(count: number, sides: number?): ({ number }, { number })

-- Moves `count` random cards, or one, once the function that calls it has returned.
declare function deal(state: any, from: Pile, to: Pile, count: number?): ()
-- The kinds of card that a pile holds, in order.
declare function cards_in(pile: Pile): { number }
-- Moves one card, or with none given all of them, at once.
declare function move_cards(from: Pile, to: Pile, card: number?): ()
