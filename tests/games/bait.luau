-- One move gains 20 points and later loses them all. The other ends the game with 5.
return {
	seats = 1,
	counts = { { name = "step", max = 5 } },
	start = function()
		return { step = 0, score = 0 }
	end,
	turn = function(state)
		return if state.step == 5 then "over" else 1
	end,
	moves = function(state)
		return if state.step == 0 then { "grab", "stop" } else { "go" }
	end,
	play = function(state, move)
		state.step = if move == "stop" then 5 else state.step + 1
		state.score = if move == "stop" then 5 elseif state.step < 5 then 20 else 0
	end,
	scores = function(state)
		return { state.score }
	end,
}
