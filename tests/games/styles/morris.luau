-- Six Men's Morris, written with strings: points have names, sets are keyed by them, and moves are text that is parsed.
local MILLS = { "a1 c1 e1", "e1 e3 e5", "e5 c5 a5", "a5 a3 a1", "b2 c2 d2", "d2 d3 d4", "d4 c4 b4", "b4 b3 b2" }
local SPOKES = { a3 = "b3", c1 = "c2", e3 = "d3", c5 = "c4" }
local COLOURS = { "white", "black" }

local joined = {}
local function join(one, other)
	joined[one], joined[other] = joined[one] or {}, joined[other] or {}
	joined[one][other], joined[other][one] = true, true
end
for _, mill in pairs(MILLS) do
	local first, middle, last = mill:match("(%w+) (%w+) (%w+)")
	join(first, middle)
	join(middle, last)
end
for outer, inner in pairs(SPOKES) do
	join(outer, inner)
end

local function cell_of(point)
	return (tonumber(point:sub(2, 2)) - 1) * 5 + point:byte(1) - ("a"):byte() + 1
end

local function is_in_mill(men, point)
	for _, mill in pairs(MILLS) do
		if mill:find(point, 1, true) then
			local count = 0
			for start = 1, #mill, 3 do
				count += men[mill:sub(start, start + 1)] == men[point] and 1 or 0
			end
			if count == 3 then
				return true
			end
		end
	end
	return false
end

local game = {
	board = { width = 5, height = 5 },
	counts = { { name = "hand", max = 6, per_seat = true }, { name = "taking", max = 1 } },
}

function game.start()
	local men = {}
	for point in pairs(joined) do
		men[point] = "none"
	end
	return { men = men, board = table.create(25, 0), hand = { 6, 6 }, lost = { 0, 0 }, seat = 1, taking = false, plies = 0 }
end

function game.moves(state)
	local moves, own = {}, COLOURS[state.seat]
	for point, colour in pairs(state.men) do
		if state.taking then
			if colour ~= own and colour ~= "none" then
				table.insert(moves, "x" .. point)
			end
		elseif state.hand[state.seat] > 0 then
			if colour == "none" then
				table.insert(moves, point)
			end
		elseif colour == own then
			for other in pairs(joined[point]) do
				if state.men[other] == "none" then
					table.insert(moves, string.format("%s-%s", point, other))
				end
			end
		end
	end
	return #moves > 0 and moves or { "pass" }
end

function game.turn(state)
	return (math.max(table.unpack(state.lost)) > 3 or state.plies >= 100) and "over" or state.seat
end

local function put(state, point, seat)
	state.men[point] = COLOURS[seat] or "none"
	state.board[cell_of(point)] = seat
end

function game.play(state, move)
	state.plies += 1
	state.taking = false
	if move:sub(1, 1) == "x" then
		put(state, move:sub(2), 0)
		state.lost[3 - state.seat] += 1
	elseif move ~= "pass" then
		local from, to = move:match("^(%w+)%-(%w+)$")
		if from then
			put(state, from, 0)
		else
			state.hand[state.seat] -= 1
		end
		put(state, to or move, state.seat)
		state.taking = is_in_mill(state.men, to or move)
	end
	state.seat = state.taking and state.seat or 3 - state.seat
end

function game.scores(state)
	return { state.lost[2], state.lost[1] }
end

return game
