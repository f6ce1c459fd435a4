-- Three rounds of: roll a die, and keep it or roll again, three times at most. The best play keeps a first 5 or 6
-- and a second 4, 5 or 6, and averages 14.
local points = option("points", 1, 1, 1e13)

return {
	seats = 1,
	counts = { { name = "round", max = 3 }, { name = "rolls", max = 3 } },
	start = function()
		return { round = 0, rolls = 0, die = 0, score = 0 }
	end,
	turn = function(state)
		return if state.round == 3 then "over" elseif state.die == 0 then "dice" else 1
	end,
	moves = function(state)
		return if state.rolls == 3 then { "keep" } else { "keep", "again" }
	end,
	play = function(state, move)
		if move == "keep" then
			state.score += state.die * points
			state.round += 1
			state.rolls = 0
		end
		state.die = 0
	end,
	dice = function()
		return dice_sums(1)
	end,
	roll = function(state, face)
		state.die = face
		state.rolls += 1
	end,
	scores = function(state)
		return { state.score }
	end,
}
