-- Domineering on eight by four, written with bits: the board is one number of 32 bits, and helpers return several values.
local WIDTH, HEIGHT = 8, 4
local NOT_LAST_COLUMN = 0x7f7f7f7f
local band, bor, bnot, lshift, rshift = bit32.band, bit32.bor, bit32.bnot, bit32.lshift, bit32.rshift

local function places(taken)
	local free = bnot(taken)
	return band(free, rshift(free, WIDTH)), band(free, rshift(free, 1), NOT_LAST_COLUMN)
end

local function each_bit(bits)
	return function()
		if bits ~= 0 then
			local lowest = bit32.countrz(bits)
			bits = band(bits, bits - 1)
			return lowest
		end
		return nil
	end
end

local function count_bits(bits, ...)
	if not bits then
		return
	end
	local count = 0
	for _ in each_bit(bits) do
		count += 1
	end
	return count, count_bits(...)
end

local function cover(state, ...)
	for index = 1, select("#", ...) do
		local bit = select(index, ...)
		state.taken = bor(state.taken, lshift(1, bit))
		state.board[bit + 1] = 1
	end
end

local function own_places(state)
	return (select(state.seat, places(state.taken)))
end

return {
	seats = { "Upright", "Level" },
	board = { width = WIDTH, height = HEIGHT, max = 1, symmetries = { "left-right", "top-bottom" } },
	start = function()
		return { taken = 0, board = table.create(WIDTH * HEIGHT, 0), seat = 1 }
	end,
	turn = function(state)
		return if own_places(state) == 0 then "over" else state.seat
	end,
	moves = function(state)
		local moves = {}
		for bit in each_bit(own_places(state)) do
			table.insert(moves, bit)
		end
		return moves
	end,
	play = function(state, bit)
		cover(state, bit, bit + (if state.seat == 1 then WIDTH else 1))
		state.seat = bit32.bxor(state.seat, 3)
	end,
	scores = function(state)
		if own_places(state) == 0 then
			return { 100 * (state.seat - 1), 100 * (2 - state.seat) }
		end
		return { count_bits(places(state.taken)) }
	end,
	move_name = function(_, bit)
		return `{string.char(97 + bit % WIDTH)}{bit // WIDTH + 1}`
	end,
}
