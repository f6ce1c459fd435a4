-- SameGame, written for thrift: a picture parsed as it loads, lists from 0, a table of answers, and scratch tables
-- outside the functions.
local PICTURE = [[
	R G B B R G
	G G R B B R
	B R R G R R
	R B G G B G
	G B B R B G
]]
local COLOURS = { R = 1, G = 2, B = 3 }

local FIRST, width, height = {}, 0, 0
for line in PICTURE:gmatch("[^\n]+") do
	width, height = 0, height + 1
	for letter in line:gmatch("%u") do
		width += 1
		table.insert(FIRST, COLOURS[letter])
	end
end

local neighbours = setmetatable({}, {
	__index = function(known, cell)
		local x, y, list = (cell - 1) % width, math.floor((cell - 1) / width), {}
		for side = 0, 3 do
			-- Lists from 0 are this file's style.
			-- selene: allow(mixed_table)
			local across, down = x + ({ [0] = 1, -1, 0, 0 })[side], y + ({ [0] = 0, 0, 1, -1 })[side]
			if across >= 0 and across < width and down >= 0 and down < height then
				list[#list + 1] = down * width + across + 1
			end
		end
		known[cell] = list
		return list
	end,
})

local visits, visit = table.create(width * height, 0), 0
local group = {}

local function flood(board, cell)
	visits[cell] = visit
	group[#group + 1] = cell
	for _, other in neighbours[cell] do
		if visits[other] ~= visit and board[other] == board[cell] then
			flood(board, other)
		end
	end
end

local function groups(state)
	local firsts = {}
	visit += 1
	for cell = 1, width * height do
		if state.board[cell] > 0 and visits[cell] ~= visit then
			table.clear(group)
			flood(state.board, cell)
			if #group > 1 then
				firsts[#firsts + 1] = cell
			end
		end
	end
	return firsts
end

local function play(state, first)
	local board = state.board
	visit += 1
	table.clear(group)
	flood(board, first)
	for _, cell in group do
		board[cell] = 0
	end
	state.score += (#group - 2) ^ 2
	local x = 0
	for column = 0, width - 1 do
		local y = height - 1
		for row = height - 1, 0, -1 do
			local colour = board[row * width + column + 1]
			if colour > 0 then
				board[row * width + column + 1] = 0
				board[y * width + x + 1] = colour
				y -= 1
			end
		end
		x += y < height - 1 and 1 or 0
	end
end

return {
	seats = 1,
	board = { width = width, height = height, kinds = 3 },
	start = function()
		return { board = FIRST, score = 0 }
	end,
	turn = function(state)
		return next(groups(state)) and 1 or "over"
	end,
	moves = groups,
	play = play,
	scores = function(state)
		return { state.score }
	end,
}
