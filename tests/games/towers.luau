-- Stones are stacked on five tall columns, and the first to put three of its own in a row on one column wins.
-- Games end long before the columns are full, and each column's height is a count.
local WIDTH, HEIGHT = 5, 16

local game = {}
game.seats = { "Red", "Blue" }
game.board = { width = WIDTH, height = HEIGHT }
game.counts = { { name = "height", max = HEIGHT, length = WIDTH } }

function game.start()
	return { board = table.create(WIDTH * HEIGHT, 0), height = table.create(WIDTH, 0), seat = 1, winner = 0, left = 30 }
end

function game.turn(state)
	return if state.winner > 0 or state.left == 0 then "over" else state.seat
end

function game.moves(state)
	local moves = {}
	for column, height in state.height do
		if height < HEIGHT then
			table.insert(moves, column)
		end
	end
	return moves
end

function game.play(state, column)
	local cell = state.height[column] * WIDTH + column
	state.board[cell] = state.seat
	state.height[column] += 1
	if state.board[cell - WIDTH] == state.seat and state.board[cell - 2 * WIDTH] == state.seat then
		state.winner = state.seat
	end
	state.left -= 1
	state.seat = 3 - state.seat
end

function game.scores(state)
	return { if state.winner == 1 then 1 else 0, if state.winner == 2 then 1 else 0 }
end

return game
