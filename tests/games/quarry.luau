-- Place a stone or a boulder, which is nobody's, on a board of hexagons with two corners cut off. A stone scores a
-- point for each boulder that is down. It uses every optional declaration.
return {
	board = {
		width = 3,
		height = 3,
		neutral = 1,
		neighbours = "hexagons",
		unused = { "a1", "c3" },
		regions = { { "b1", "c1", "c2" }, { "a2", "a3", "b3" } },
		symmetries = { "half-turn", "diagonal" },
	},
	counts = { { name = "last", width = 3, height = 3, index = true } },
	start = function()
		return { board = table.create(9, 0), last = 0, boulders = 0, plies = 0, points = { 0, 0 } }
	end,
	turn = function(state)
		return if state.plies == 7 then "over" else state.plies % 2 + 1
	end,
	moves = function(state)
		local moves = {}
		for cell = 2, 8 do
			if state.board[cell] == 0 then
				table.insert(moves, { "stone", cell })
				table.insert(moves, { "boulder", cell })
			end
		end
		return moves
	end,
	play = function(state, move)
		local seat = state.plies % 2 + 1
		if move[1] == "stone" then
			state.board[move[2]] = seat
			state.points[seat] += state.boulders
		else
			state.board[move[2]] = 3
			state.boulders += 1
		end
		state.last = move[2]
		state.plies += 1
	end,
	scores = function(state)
		return state.points
	end,
}
