-- Shut the Box for three, written with functions: lists are mapped, filtered and folded, and never changed.
local SEATS, TILES = 3, 9

local function fold(list, first, step)
	local total = first
	for index, item in list do
		total = step(total, item, index)
	end
	return total
end

local function with(list, item)
	local longer = table.clone(list)
	table.insert(longer, item)
	return longer
end

local function map(list, change)
	return fold(list, {}, function(changed, item, index)
		return with(changed, change(item, index))
	end)
end

local function filter(list, is_wanted)
	return fold(list, {}, function(wanted, item)
		return if is_wanted(item) then with(wanted, item) else wanted
	end)
end

local function sum(list)
	return fold(list, 0, function(total, item)
		return total + item
	end)
end

local function standing(box)
	local values = map(box, function(is_up, tile)
		return is_up and tile or 0
	end)
	return filter(values, function(value)
		return value > 0
	end)
end

local function ways_to_make(total, tiles)
	local function extend(chosen, from, left)
		if left <= 0 or from > #tiles then
			return if left == 0 then { chosen } else {}
		end
		return fold(extend(with(chosen, tiles[from]), from + 1, left - tiles[from]), extend(chosen, from + 1, left), with)
	end
	local ways = extend({}, 1, total)
	table.sort(ways, function(one, other)
		return #one < #other
	end)
	return ways
end

local function choices(state)
	return ways_to_make(sum(state.throw), standing(state.boxes[state.seat]))
end

local game = { seats = SEATS }
game.counts = { { name = "boxes", max = 1, length = TILES, per_seat = true } }

function game.start()
	local boxes = map(table.create(SEATS, true), function(is_up)
		return table.create(TILES, is_up)
	end)
	return { boxes = boxes, seat = 1 }
end

function game.turn(state)
	return if state.seat > SEATS then "over" elseif state.throw then state.seat else "dice"
end

function game.dice(state)
	return dice_throws(if sum(standing(state.boxes[state.seat])) > 6 then 2 else 1)
end

function game.roll(state, throw)
	state.throw = throw
	if #choices(state) == 0 then
		state.seat, state.throw = state.seat + 1, nil
	end
end

game.moves = choices

function game.play(state, tiles)
	state.boxes[state.seat] = map(state.boxes[state.seat], function(is_up, tile)
		return is_up and not table.find(tiles, tile)
	end)
	state.throw = nil
end

function game.scores(state)
	return map(state.boxes, function(box)
		return -sum(standing(box)) / TILES
	end)
end

game.features = {
	spread = function(state, seat)
		local tiles = standing(state.boxes[seat])
		local mean = sum(tiles) / math.max(#tiles, 1)
		return math.sqrt(sum(map(tiles, function(tile)
			return (tile - mean) ^ 2
		end)))
	end,
}

game.players = {
	fewest = function(_, moves)
		return moves[1]
	end,
}

return game
