-- A placement game: two seats take turns to put a piece on any empty cell, and four in a row wins.
--
--   playbreed check FILE     test the rules
--   playbreed evolve FILE    breed an opponent
--   playbreed balance FILE   see whether the game is fair
--
-- Every seat sees everything. For hands of cards or secret choices, start from `cards` or `bids`.
-- Keep all that changes in the state table. There are no files, no clock and no math.random.

-- option(name, default, lowest, highest) lets commands say FILE,size=7.
local size = option("size", 6, 3, 12)
local run = option("run", 4, 3, 6)

local game = {}

game.seats = 2

-- Players see `state.board`: one list, row by row from the top left, with 0 for an empty cell and a
-- seat's number for its piece. Symmetries are optional, and make breeding faster.
game.board = { width = size, height = size, symmetries = { "all" } }

-- The state at the start: any table of numbers, strings, booleans and more tables.
function game.start()
	return { board = table.create(size * size, 0), seat = 1, filled = 0, winner = 0 }
end

-- Whose turn it is: a seat from 1, or "over". Seats need not alternate.
function game.turn(state)
	if state.winner ~= 0 or state.filled == size * size then
		return "over"
	end
	return state.seat
end

-- The legal moves. Here a move is a cell's number, but any value will do.
-- A seat that cannot move must be offered one, such as "pass".
function game.moves(state)
	local moves = {}
	for cell, piece in state.board do
		if piece == 0 then
			table.insert(moves, cell)
		end
	end
	return moves
end

-- How many of the seat's pieces lie in an unbroken line beside a cell.
local function beside(board, seat, cell, across, down)
	local column, row, count = (cell - 1) % size + across, (cell - 1) // size + down, 0
	while column >= 0 and column < size and board[row * size + column + 1] == seat do
		column, row, count = column + across, row + down, count + 1
	end
	return count
end

local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }

-- What a move does. Change the state in place: playbreed copies it when it needs to.
function game.play(state, cell)
	local board, seat = state.board, state.seat
	board[cell] = seat
	for _, step in DIRECTIONS do
		if beside(board, seat, cell, step[1], step[2]) + 1 + beside(board, seat, cell, -step[1], -step[2]) >= run then
			state.winner = seat
		end
	end
	state.filled += 1
	state.seat = 3 - seat
end

-- A score for each seat, at any point in the game. At the end the highest wins, and equals draw.
function game.scores(state)
	return { if state.winner == 1 then 1 else 0, if state.winner == 2 then 1 else 0 }
end

-- Optional: what people type and read. Cells are called a1, b1 and so on from the top left.
function game.move_name(_state, cell)
	return string.char(string.byte("a") + (cell - 1) % size) .. tostring((cell - 1) // size + 1)
end

-- Optional: how the web page and `play` show the game. It never changes a result.
game.drawing = {
	rules = `Take turns to put a piece on any empty cell. The first to have {run} in a line wins.`,
	winning_line = run,
}

return game
