-- A race to 7 whose names would end a string or a comment in one language or another.
local NAMES = { "*/'\\", "]]--[[`{1}`", "</script>??/é%s" }

return {
	seats = { 'A"\\', "coding: x */" },
	counts = { { name = "total", max = 9 } },
	start = function()
		return { total = 0, seat = 1 }
	end,
	turn = function(state)
		return if state.total >= 7 then "over" else state.seat
	end,
	moves = function()
		return { 1, 2, 3 }
	end,
	move_name = function(_, move)
		return NAMES[move]
	end,
	play = function(state, move)
		state.total += move
		state.seat = 3 - state.seat
	end,
	scores = function(state)
		return if state.total < 7 then { 0, 0 } elseif state.seat == 2 then { 1, 0 } else { 0, 1 }
	end,
}
