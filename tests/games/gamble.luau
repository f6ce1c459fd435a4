-- The first seat takes a sure draw or a weighted gamble; it shows that odds and tied ranks count.
local odds = option("odds", 3, 1, 9)

return {
	seats = { "Ann", "Bob", "Cy" },
	counts = { { name = "step", max = 2 } },
	start = function()
		return { step = 0, scores = { 0, 0, 0 } }
	end,
	turn = function(state)
		return ({ 1, "dice", "over" })[state.step + 1]
	end,
	moves = function()
		return { "settle", "gamble" }
	end,
	play = function(state, move)
		state.step, state.scores = if move == "gamble" then 1 else 2, { 1, 1, 0 }
	end,
	dice = function()
		return { "win", "lose" }, { odds, 2 }
	end,
	roll = function(state, face)
		state.step, state.scores = 2, if face == "win" then { 1, 0, 0 } else { 0, 0, 1 }
	end,
	scores = function(state)
		return state.scores
	end,
}
