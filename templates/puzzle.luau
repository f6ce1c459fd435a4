-- A puzzle for one seat: roll a die and write it in any empty cell, until the grid is full.
-- Each row and column scores 1 for a pair, 4 for three numbers in sequence and 6 for three of a kind.
--
--   playbreed check FILE     test the rules
--   playbreed evolve FILE    breed a solver
--   playbreed balance FILE   see how much skill matters
--
-- The seat sees everything. For face-down cards, start from the template `cards`.
-- Keep all that changes in the state table. There are no files, no clock and no math.random.

-- option(name, default, lowest, highest) lets commands say FILE,faces=4.
local faces = option("faces", 6, 3, 9)

local game = {}

game.seats = 1

-- The player sees `state.board`, one list, row by row from the top left. With `max`, its cells hold
-- numbers instead of pieces. Symmetries are optional, and make breeding faster.
game.board = { width = 3, height = 3, max = faces, symmetries = { "all" } }

-- It also sees these whole numbers of the state.
game.counts = { { name = "die", max = faces } }

-- The state at the start: any table of numbers, strings, booleans and more tables.
function game.start()
	return { board = table.create(9, 0), die = 0, filled = 0 }
end

-- Whose turn it is: the seat, "dice" or "over".
function game.turn(state)
	if state.filled == 9 then
		return "over"
	end
	return if state.die == 0 then "dice" else 1
end

-- What the dice can show. For unequal chances return a second list, of weights.
function game.dice(_state)
	local list = {}
	for face = 1, faces do
		list[face] = face
	end
	return list
end

-- What a roll does.
function game.roll(state, face)
	state.die = face
end

-- The legal moves. Here a move is a cell's number, but any value will do.
function game.moves(state)
	local moves = {}
	for cell, number in state.board do
		if number == 0 then
			table.insert(moves, cell)
		end
	end
	return moves
end

-- What a move does. Change the state in place: playbreed copies it when it needs to.
function game.play(state, cell)
	state.board[cell] = state.die
	state.die = 0
	state.filled += 1
end

local function points(a: number, b: number, c: number): number
	local low, high = math.min(a, b, c), math.max(a, b, c)
	if low == 0 then
		return 0
	elseif low == high then
		return 6
	elseif a == b or b == c or a == c then
		return 1
	end
	return if high - low == 2 then 4 else 0
end

-- The score to maximise, at any point in the game, in a list of one.
function game.scores(state)
	local board, score = state.board, 0
	for line = 1, 3 do
		score += points(board[3 * line - 2], board[3 * line - 1], board[3 * line])
		score += points(board[line], board[line + 3], board[line + 6])
	end
	return { score }
end

-- Optional: what people type and read. Cells are called a1, b1 and so on from the top left.
function game.move_name(_state, cell)
	return string.char(string.byte("a") + (cell - 1) % 3) .. tostring((cell - 1) // 3 + 1)
end

-- Optional: how the web page and `play` show the game. It never changes a result.
game.drawing = {
	rules = [[Write the die in any empty cell, until the grid is full. Each row and column scores 1 for a pair,
		4 for three numbers in sequence and 6 for three of a kind.]],
	counts = { die = "dice" },
}

return game
