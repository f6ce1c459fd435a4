-- Four times, the seat on turn rolls a die for its score, and then keeps the die or hands it over. No cell says who
-- has it, so only the state's `holder` does.
return {
	counts = { { name = "rolls", max = 4 }, { name = "points", max = 24, per_seat = true } },
	start = function()
		return { rolls = 0, points = { 0, 0 }, holder = 0, is_rolling = true }
	end,
	turn = function(state)
		return if state.rolls == 4 then "over" elseif state.is_rolling then "dice" else state.holder + 1
	end,
	moves = function()
		return { "keep", "hand-over" }
	end,
	play = function(state, move)
		state.holder = if move == "keep" then state.holder else 1 - state.holder
		state.is_rolling = true
	end,
	dice = function()
		return dice_sums(1)
	end,
	roll = function(state, face)
		state.points[state.holder + 1] += face
		state.rolls += 1
		state.is_rolling = false
	end,
	scores = function(state)
		return state.points
	end,
}
