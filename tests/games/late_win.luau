-- The first seat may win by 1 now, or by 2 after six plies, which is beyond the limit on length.
return {
	seats = 2,
	max_plies = 4,
	counts = { { name = "step", max = 6 } },
	start = function()
		return { step = 0, margin = 0 }
	end,
	turn = function(state)
		return if state.margin > 0 then "over" else state.step % 2 + 1
	end,
	moves = function(state)
		return if state.step == 0 then { "later", "now" } else { "wait" }
	end,
	play = function(state, move)
		state.step += 1
		state.margin = if move == "now" then 1 elseif state.step == 6 then 2 else 0
	end,
	scores = function(state)
		return { state.margin, 0 }
	end,
}
