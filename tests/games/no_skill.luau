-- Each choice changes the result, and none changes its expectation: every bet is fair.
local seats = option("seats", 2, 1, 3)
local ROUNDS = 3

return {
	seats = seats,
	counts = { { name = "plies", max = ROUNDS * seats }, { name = "stake", max = 3 } },
	start = function()
		return { plies = 0, stake = 0, stakes = 0 }
	end,
	turn = function(state)
		return if state.score then "over" elseif state.plies == ROUNDS * seats then "dice" else state.plies % seats + 1
	end,
	moves = function()
		return { 1, 2, 3 }
	end,
	play = function(state, stake)
		state.plies, state.stake, state.stakes = state.plies + 1, stake, state.stakes + stake
	end,
	dice = function()
		return { 1, 2, 3, 4, 5, 6 }
	end,
	roll = function(state, face)
		state.score = table.create(seats, 0)
		local outcome = (face + state.stakes) % 6
		state.score[outcome % seats + 1] = 1 + outcome
	end,
	scores = function(state)
		return state.score or table.create(seats, 0)
	end,
}
