-- Three men's morris, to show a board of points and a function that draws. Each side puts down three men, and then
-- slides one along a line each turn. Three in a line win.
local game = {}
game.seats = { "White", "Black" }
game.board = { width = 3, height = 3, symmetries = { "all" } }
game.counts = { { name = "spare", max = 3, per_seat = true } }

local MAX_MOVES = 60 -- and then it is a draw
local LINES = { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 } }

function game.start()
	return { board = table.create(9, 0), spare = { 3, 3 }, seat = 1, moves = 0, winner = 0 }
end

function game.turn(state)
	return if state.winner > 0 or state.moves == MAX_MOVES then "over" else state.seat
end

-- A move is a list of cells: the one that a spare man is put on, or the two of a slide.
function game.moves(state)
	local board, moves = state.board, {}
	if state.spare[state.seat] > 0 then
		for cell, man in board do
			if man == 0 then
				table.insert(moves, { cell })
			end
		end
		return moves
	end
	for _, line in LINES do
		for _, step in { { 1, 2 }, { 2, 1 }, { 2, 3 }, { 3, 2 } } do
			local from, to = line[step[1]], line[step[2]]
			if board[from] == state.seat and board[to] == 0 then
				table.insert(moves, { from, to })
			end
		end
	end
	return if #moves > 0 then moves else { "pass" }
end

function game.play(state, move)
	local board, seat = state.board, state.seat
	if move ~= "pass" then
		if #move == 1 then
			state.spare[seat] -= 1
		end
		board[move[1]] = 0
		board[move[#move]] = seat
	end
	for _, line in LINES do
		if board[line[1]] == seat and board[line[2]] == seat and board[line[3]] == seat then
			state.winner = seat
		end
	end
	state.seat, state.moves = 3 - seat, state.moves + 1
end

function game.scores(state)
	return { if state.winner == 1 then 1 else 0, if state.winner == 2 then 1 else 0 }
end

game.drawing = {
	title = "Three men's morris",
	rules = "Put down your three men, and then slide one along a line each turn. Three in a line win.",
	lines = LINES,
	background = "wood",
	winning_line = 3,
	counts = { spare = "hidden" },
}

-- The spare men lie on the board's edge. The middle of cell a1 is at 1, 1.
function game.draw(state)
	local shapes = {}
	for seat, spare in state.spare do
		for man = 1, spare do
			local y = if seat == 1 then 3.42 else 0.58
			table.insert(shapes, { shape = "circle", x = 1.18 + 0.16 * man, y = y, radius = 0.06, fill = seat })
		end
	end
	return shapes
end

return game
