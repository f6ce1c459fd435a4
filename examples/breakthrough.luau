-- Breakthrough, by Dan Troyka: a piece steps forward, straight or diagonally, and captures only
-- diagonally. The first to reach the far row, or to capture everything, wins.

local size = option("size", 6, 5, 10)

local game = {}

game.seats = { "North", "South" }
-- South plays up the board, so it is shown the board upside down and one player suits both seats.
game.board = { width = size, height = size, symmetries = { "left-right" }, second_seat_sees = "top-bottom" }
game.opening_plies = 2

function game.start()
	local board = table.create(size * size, 0)
	for cell = 1, 2 * size do
		board[cell], board[size * size + 1 - cell] = 1, 2
	end
	return { board = board, seat = 1, pieces = { 2 * size, 2 * size }, winner = 0 }
end

function game.turn(state)
	return if state.winner ~= 0 then "over" else state.seat
end

-- A move is { from, to }. The foremost piece can always step diagonally, so there is always one.
function game.moves(state)
	local board, seat, moves = state.board, state.seat, {}
	local forward = if seat == 1 then size else -size
	for from, piece in board do
		if piece == seat then
			local ahead, column = from + forward, (from - 1) % size
			if column > 0 and board[ahead - 1] ~= seat then
				table.insert(moves, { from, ahead - 1 })
			end
			if board[ahead] == 0 then
				table.insert(moves, { from, ahead })
			end
			if column < size - 1 and board[ahead + 1] ~= seat then
				table.insert(moves, { from, ahead + 1 })
			end
		end
	end
	return moves
end

function game.play(state, move)
	local seat, other, to = state.seat, 3 - state.seat, move[2]
	if state.board[to] == other then
		state.pieces[other] -= 1
	end
	state.board[move[1]], state.board[to] = 0, seat
	local has_arrived = if seat == 1 then to > size * (size - 1) else to <= size
	if has_arrived or state.pieces[other] == 0 then
		state.winner = seat
	end
	state.seat = other
end

function game.scores(state)
	return { if state.winner == 1 then 1 else 0, if state.winner == 2 then 1 else 0 }
end

local function cell_name(cell: number): string
	return string.char(string.byte("a") + (cell - 1) % size) .. tostring((cell - 1) // size + 1)
end

function game.move_name(_state, move)
	return cell_name(move[1]) .. cell_name(move[2])
end

game.drawing = {
	title = "Breakthrough",
	rules = [[A piece steps forward, straight or diagonally, and captures only diagonally. The first to reach the far
		row, or to capture everything, wins.]],
	board = "chequered",
	colours = { "black", "white" },
}

return game
