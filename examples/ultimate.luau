-- Ultimate tic-tac-toe: nine small boards in a big one. The cell that you pick sends your opponent
-- to the matching small board; if that one is won or full they may play in any open one.
-- Three small boards in a row win. If all are decided without that, it is a draw.
local game = {}
game.seats = { "X", "O" }
-- The game has all eight symmetries. docs/own-game.md shows how to declare them, and its regions.
game.board = { width = 9, height = 9 }
game.counts = {
	{ name = "won", max = 1, per_seat = true, length = 9 }, -- which small boards each seat has
	{ name = "target", max = 9 }, -- where the next mark must go; 0 for anywhere
}

local ROWS = { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 } }

-- CELLS[small][spot] is a cell of the 9 by 9 board; SMALL and SPOT go the other way.
local CELLS, SMALL, SPOT = {}, {}, {}
for small = 1, 9 do
	CELLS[small] = {}
	for spot = 1, 9 do
		local row = (small - 1) // 3 * 3 + (spot - 1) // 3
		local column = (small - 1) % 3 * 3 + (spot - 1) % 3
		local cell = row * 9 + column + 1
		CELLS[small][spot], SMALL[cell], SPOT[cell] = cell, small, spot
	end
end

local function three_in_a_row(has)
	for _, row in ROWS do
		if has(row[1]) and has(row[2]) and has(row[3]) then
			return true
		end
	end
	return false
end

local function is_open(state, small)
	return state.won[1][small] == 0 and state.won[2][small] == 0 and state.marks[small] < 9
end

function game.start()
	return {
		board = table.create(81, 0), won = { table.create(9, 0), table.create(9, 0) },
		marks = table.create(9, 0), open = 9, target = 0, seat = 1, winner = 0,
	}
end

function game.turn(state)
	return if state.winner > 0 or state.open == 0 then "over" else state.seat
end

function game.moves(state)
	local moves = {}
	for small = 1, 9 do
		if small == state.target or (state.target == 0 and is_open(state, small)) then
			for _, cell in CELLS[small] do
				if state.board[cell] == 0 then
					table.insert(moves, cell)
				end
			end
		end
	end
	return moves
end

function game.play(state, cell)
	local board, seat, small = state.board, state.seat, SMALL[cell]
	board[cell] = seat
	state.marks[small] += 1
	if three_in_a_row(function(spot) return board[CELLS[small][spot]] == seat end) then
		state.won[seat][small] = 1
		if three_in_a_row(function(other) return state.won[seat][other] == 1 end) then
			state.winner = seat
		end
	end
	if not is_open(state, small) then
		state.open -= 1
	end
	state.target = if is_open(state, SPOT[cell]) then SPOT[cell] else 0
	state.seat = 3 - seat
end

function game.scores(state)
	return { if state.winner == 1 then 1 else 0, if state.winner == 2 then 1 else 0 }
end

function game.move_name(_state, cell)
	return string.char(97 + (cell - 1) % 9) .. ((cell - 1) // 9 + 1)
end

game.drawing = {
	title = "Ultimate tic-tac-toe",
	rules = [[Three in a row take a small board, and three small boards in a row win. The square that you pick sends
		your opponent to the matching small board. If that one is won or full, they may play in any open one.]],
	regions = CELLS,
	counts = { won = "regions", target = "hidden" },
}

return game
