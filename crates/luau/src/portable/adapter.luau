--!strict
-- The callbacks through which a bot plays, on top of the functions of a rules file. No state is ever changed.
local game: any, copies: any, layout: any = ...

local WEAK_KEYS = { __mode = "k" }
local MAX_NAME_LENGTH = 60

-- For each state that has been asked, the place of each move or face in its list, and the weights of the faces.
local places: any = setmetatable({}, WEAK_KEYS)
local weights: any = setmetatable({}, WEAK_KEYS)

local adapter = {}

function adapter.start(): any
	local state = game.start()
	for _, path in layout.templates do
		local template = state
		for _, key in path do
			template = rawget(template, key)
		end
		copies.add_template(template)
	end
	copies.find_constants(state, game.start())
	return copies.copy(state, {})
end

-- A seat from 0, "dice" or "over".
function adapter.turn(state: any): any
	local turn = game.turn(state)
	return if type(turn) == "number" then turn - 1 else turn
end

-- The legal moves, or the faces when dice are next.
function adapter.moves(state: any): { any }
	local is_dice = game.turn(state) == "dice"
	local ask = if is_dice then game.dice else game.moves
	local given, given_weights = ask(state)
	local list = table.move(given, 1, #given, 1, {})
	local are_plain = true
	for _, move in list do
		are_plain = are_plain and type(move) ~= "table" and type(move) ~= "function"
	end
	if not are_plain then
		copies.find_constants(list, (ask(copies.copy(state, {}))))
	end
	if is_dice or not are_plain then
		places[state] = places[state] or setmetatable({}, WEAK_KEYS)
		weights[state] = if is_dice then given_weights else nil
		for place, move in list do
			places[state][move] = place
		end
	end
	return list
end

local function place_of(state: any, move: any): number
	local place = places[state] and places[state][move] or table.find(adapter.moves(state), move)
	return assert(place, "this is not one of the moves that `rules.moves` gave for this state")
end

local function play_on_copy(state: any, move: any, is_dice: boolean): (any, any)
	local twins = {}
	local copy = copies.copy(state, twins)
	copies.has_met_closure = false
	local own_move = copies.copy(move, twins)
	if copies.has_met_closure then
		-- What a closure has captured cannot be replaced, so the copy is asked for a move of its own.
		own_move = (if is_dice then game.dice else game.moves)(copy)[place_of(state, move)]
	end
	local play = if is_dice then game.roll else game.play
	play(copy, own_move)
	return copy, twins
end

-- A new state. The old one stays as it is.
function adapter.after(state: any, move: any): any
	local is_dice = game.turn(state) == "dice"
	local next_state, twins = play_on_copy(state, move, is_dice)
	if copies.hold_strangers(twins) then
		copies.find_constants(next_state, (play_on_copy(state, move, is_dice)))
	end
	return next_state
end

function adapter.scores(state: any): { number }
	return game.scores(state)
end

-- The weight of a face of the dice.
function adapter.odds(state: any, face: any): number
	local place = place_of(state, face)
	return if weights[state] then weights[state][place] else 1
end

-- The seat from 0 whose turn it is while dice are next, or nil if the state does not say.
function adapter.roller(state: any): number?
	local seat = layout.roller and rawget(state, layout.roller.name)
	if type(seat) ~= "number" then
		return nil
	end
	seat -= layout.roller.first
	return if seat >= 0 and seat < layout.seats and seat % 1 == 0 then seat else nil
end

-- `index_places` is 0 unless the field is an index, which becomes a flag for each place.
local function gather(value: any, index_places: number, cells: { number })
	if type(value) == "table" then
		for item = 1, rawlen(value) do
			gather(rawget(value, item), index_places, cells)
		end
	elseif index_places > 0 then
		for place = 1, index_places do
			table.insert(cells, if place == value or place == 1 and value == true then 1 else 0)
		end
	elseif type(value) == "boolean" then
		table.insert(cells, if value then 1 else 0)
	else
		-- Only an unused cell may be negative.
		table.insert(cells, math.max(value, 0))
	end
end

-- What the first seat sees, or with secrets what the seat to move sees.
function adapter.cells(state: any): { number }
	local cells = {}
	for _, field in layout.fields do
		gather(rawget(state, field.name), field.places, cells)
	end
	if #layout.views == 0 then
		return cells
	end
	local turn = adapter.turn(state)
	local seat = if type(turn) == "number" then turn else 0
	local view, owned = {}, layout.kinds * layout.seats
	for cell, source in layout.views[seat + 1] do
		local content = cells[source + 1]
		local is_owned = cell <= layout.pieces and content >= 1 and content <= owned
		view[cell] = if is_owned then (content - 1 - layout.kinds * seat) % owned + 1 else content
	end
	return view
end

local function is_space(code: number): boolean
	return code >= 9 and code <= 13
		or code >= 0x2000 and code <= 0x200a
		or table.find({ 0x20, 0x85, 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000 }, code) ~= nil
end

-- A name without what separates the moves of a record.
local function fit_for_records(name: string): string
	if #name <= MAX_NAME_LENGTH and not string.find(name, "[^%w_-]") or not utf8.len(name) then
		return name
	end
	local codes = { utf8.codepoint(name, 1, -1) }
	local first, last = 1, #codes
	while first <= last and is_space(codes[first]) do
		first += 1
	end
	while last > first and is_space(codes[last]) do
		last -= 1
	end
	local fit = ""
	for place = first, math.min(last, first + MAX_NAME_LENGTH - 1) do
		local code = codes[place]
		if code < 0x20 or code >= 0x7f and code < 0xa0 then
			fit ..= "?"
		else
			fit ..= if is_space(code) then "-" else string.gsub(utf8.char(code), '[,;#"]', "-")
		end
	end
	return if last - first >= MAX_NAME_LENGTH then fit .. "..." else fit
end

-- What a move or a face is called in records.
function adapter.name(state: any, move: any): string
	local name = if game.move_name and game.turn(state) ~= "dice" then game.move_name(state, move) else move
	if type(name) == "table" and #name > 0 and pcall(table.concat, name) then
		name = table.concat(name, "-")
	elseif type(name) ~= "string" and type(name) ~= "number" then
		name = place_of(state, move)
	end
	return fit_for_records(tostring(name))
end

return adapter
