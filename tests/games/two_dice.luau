-- Three times, pick a die and add what it shows. No cell says which was picked, and the score may show only at the end.
local shows = option("shows", { "at-once", "later" })

return {
	seats = 1,
	counts = { { name = "round", max = 3 } },
	start = function()
		return { round = 0, sides = 0, pips = 0 }
	end,
	turn = function(state)
		return if state.round == 3 then "over" elseif state.sides > 0 then "dice" else 1
	end,
	moves = function()
		return { "small", "large" }
	end,
	play = function(state, move)
		state.sides = if move == "small" then 2 else 6
	end,
	dice = function(state)
		return dice_sums(1, state.sides)
	end,
	roll = function(state, face)
		state.round, state.sides, state.pips = state.round + 1, 0, state.pips + face
	end,
	scores = function(state)
		return { if shows == "at-once" or state.round == 3 then state.pips else 0 }
	end,
}
