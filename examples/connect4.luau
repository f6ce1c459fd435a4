-- Connect Four: drop a piece into a column, and four in a row wins.

local WIDTH, HEIGHT = 7, 6

local game = {}

game.seats = { "Red", "Yellow" }
game.board = { width = WIDTH, height = HEIGHT, symmetries = { "left-right" } }
game.opening_plies = 2

-- For each cell, the lines of four through it, as the other three cells.
local LINES: { { { number } } } = {}
for cell = 1, WIDTH * HEIGHT do
	LINES[cell] = {}
end
for _, step in { { 1, 0 }, { 0, 1 }, { 1, 1 }, { -1, 1 } } do
	for first = 1, WIDTH * HEIGHT do
		local last_column, stride = (first - 1) % WIDTH + 3 * step[1], step[1] + WIDTH * step[2]
		if last_column >= 0 and last_column < WIDTH and first + 3 * stride <= WIDTH * HEIGHT then
			for place = 1, 4 do
				local others = { first, first + stride, first + 2 * stride, first + 3 * stride }
				table.insert(LINES[table.remove(others, place) :: number], others)
			end
		end
	end
end

function game.start()
	return { board = table.create(WIDTH * HEIGHT, 0), seat = 1, filled = 0, winner = 0 }
end

function game.turn(state)
	return if state.winner ~= 0 or state.filled == WIDTH * HEIGHT then "over" else state.seat
end

function game.moves(state)
	local board, columns = state.board, table.create(WIDTH)
	for column = 1, WIDTH do
		if board[column] == 0 then
			table.insert(columns, column)
		end
	end
	return columns
end

function game.play(state, column)
	local board, seat, cell = state.board, state.seat, column + WIDTH * (HEIGHT - 1)
	while board[cell] ~= 0 do
		cell -= WIDTH
	end
	board[cell] = seat
	for _, line in LINES[cell] do
		if board[line[1]] == seat and board[line[2]] == seat and board[line[3]] == seat then
			state.winner = seat
		end
	end
	state.filled += 1
	state.seat = 3 - seat
end

function game.scores(state)
	return { if state.winner == 1 then 1 else 0, if state.winner == 2 then 1 else 0 }
end

game.drawing = {
	title = "Connect Four",
	rules = "Take turns to drop a disc into a column. Four in a row, a column or a diagonal win.",
	board = "holes",
	winning_line = 4,
}

return game
