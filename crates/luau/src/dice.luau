--!strict
-- The globals `dice_throws` and `dice_sums`: the faces of several dice, and their weights, as `dice` must return them.
-- Each list is made once and frozen, so rules may ask for it at every roll.

local MAX_FACES = 100_000
-- Weights are whole numbers, and must stay exact.
local MAX_WAYS = 1e15

local function throws(count: number, sides: number): ({ any }, { number })
	local faces, weights = {}, {}
	local dice = {}
	-- `ways` counts the orders of the dice so far, of which the last `run` are equal.
	local function extend(lowest: number, ways: number, run: number)
		if #dice == count then
			table.insert(faces, table.freeze(table.clone(dice)))
			table.insert(weights, ways)
			return
		end
		for pips = lowest, sides do
			local new_run = if pips == dice[#dice] then run + 1 else 1
			table.insert(dice, pips)
			extend(pips, math.round(ways / new_run * #dice), new_run)
			table.remove(dice)
		end
	end
	extend(1, 1, 0)
	return faces, weights
end

local function sums(count: number, sides: number): ({ any }, { number })
	local weights = { 1 }
	for _ = 1, count do
		local wider = table.create(#weights + sides - 1, 0)
		for lowest, ways in weights do
			for index = lowest, lowest + sides - 1 do
				wider[index] += ways
			end
		end
		weights = wider
	end
	local faces = {}
	for index in weights do
		faces[index] = count + index - 1
	end
	return faces, weights
end

local function count_throws(count: number, sides: number): number
	local different = 1
	for die = 1, count do
		different *= (sides + die - 1) / die
	end
	return different
end

local function count_sums(count: number, sides: number): number
	return count * (sides - 1) + 1
end

local function is_whole(value: any, lowest: number, highest: number): boolean
	return type(value) == "number" and value % 1 == 0 and value >= lowest and value <= highest
end

local function helper(name: string, make: typeof(throws), count_faces: typeof(count_throws))
	local made = {}
	return function(count: any, given_sides: any): ({ any }, { number })
		local sides = if given_sides == nil then 6 else given_sides
		if not (is_whole(count, 0, 48) and is_whole(sides, 2, 1000)) then
			error(`\`{name}\` takes a number of dice from 0 to 48, and optionally their sides from 2 to 1000`, 2)
		end
		local key = count * 1001 + sides
		if not made[key] then
			if sides ^ count >= MAX_WAYS or count_faces(count, sides) > MAX_FACES then
				error(`{count} dice of {sides} sides can fall in too many ways; roll them a few at a time`, 2)
			end
			local faces, weights = make(count, sides)
			made[key] = { faces = table.freeze(faces), weights = table.freeze(weights) }
		end
		return made[key].faces, made[key].weights
	end
end

return {
	dice_throws = helper("dice_throws", throws, count_throws),
	dice_sums = helper("dice_sums", sums, count_sums),
}
