--!strict
-- Calls a game's rules on playbreed's behalf. Each entry does a whole step, since calls from Rust are dear.
local rules: any, seats: number, states: any = ...

local copy = states.copy
-- A turn goes to Rust as a number: a seat from 1, or one of these.
local OVER = -1
local DICE = 0

local function fail(message: string, ...: any)
	error(string.format(message, ...), 0)
end

local function describe(value: any): string
	local kind = type(value)
	return if kind == "string" then `"{value}"` elseif kind == "table" then "a table" else tostring(value)
end

local function turn(state: any): number
	local seat = rules.turn(state)
	if type(seat) == "number" and seat >= 1 and seat <= seats and seat % 1 == 0 then
		return seat
	elseif seat == "over" then
		return OVER
	elseif type(seat) == "table" then
		fail("`turn` returned a table; for seats that choose at the same time, define `play_together`")
	elseif seat ~= "dice" then
		fail('`turn` returned %s; it must return a seat from 1 to %d, "dice" or "over"', describe(seat), seats)
	elseif not rules.dice then
		fail('`turn` returned "dice", but the rules have no `dice` function')
	end
	return DICE
end

local driver = {}

-- With `as_written`, the state is the very one that the rules return, with any templates in it.
function driver.start(as_written: boolean?): (any, number)
	local state = rules.start()
	if type(state) ~= "table" then
		fail("`start` returned %s; it must return the state as a table", describe(state))
	end
	state = if as_written then state else copy(state)
	return state, turn(state)
end

-- A copy of the state with these cells on its board, which is one list or a list of rows.
function driver.with_board(original: any, cells: { number }, width: number): (any, number)
	local state = copy(original)
	local has_rows = type(state.board[1]) == "table"
	for cell, content in cells do
		local list = if has_rows then state.board[(cell - 1) // width + 1] else state.board
		local index = if has_rows then (cell - 1) % width + 1 else cell
		list[index] = if type(list[index]) == "boolean" then content ~= 0 else content
	end
	return state, turn(state)
end

-- The moves or the faces of the dice, how many there are, and any weights of the faces.
function driver.moves(state: any, is_dice: boolean): (any, number, any)
	local name = if is_dice then "dice" else "moves"
	local list, weights = rules[name](state)
	if type(list) ~= "table" then
		fail("`%s` returned %s; it must return a list", name, describe(list))
	elseif #list == 0 then
		fail('`%s` returned an empty list, but the game is not over; offer "pass", or have `turn` say "over"', name)
	end
	return list, #list, if is_dice then weights else nil
end

-- Rules that make each move's table once and keep it can tell it from a copy, so they are asked for it again.
local keeps_its_moves = false
local checks_left = 64

-- Plays the move at `index` of `list`, on a copy if the state is shared. Returns any copy, and the next turn.
function driver.play(state: any, list: any, index: number, is_dice: boolean, is_shared: boolean): (any, number)
	local next_state = state
	local move = list[index]
	if is_shared then
		next_state, move = copy(state, move)
		if not rawequal(move, list[index]) and checks_left > 0 then
			checks_left -= 1
			keeps_its_moves = keeps_its_moves or rawequal(driver.moves(next_state, is_dice)[index], list[index])
		end
		if move == nil or keeps_its_moves then
			move = driver.moves(next_state, is_dice)[index]
		end
	end
	local returned = (if is_dice then rules.roll else rules.play)(next_state, move)
	if type(returned) == "table" and returned ~= next_state then
		fail("`%s` returned a table; it must change the state that it is given", if is_dice then "roll" else "play")
	end
	return if is_shared then next_state else nil, turn(next_state)
end

function driver.scores(state: any): ...number
	local scores = rules.scores(state)
	if type(scores) ~= "table" then
		fail("`scores` returned %s; it must return a list with a number for each seat", describe(scores))
	end
	for seat = 1, seats do
		local score = scores[seat]
		if type(score) ~= "number" or not (math.abs(score) < 1e15) then
			fail("`scores` gave %s for seat %d; it must give a finite number for each seat", describe(score), seat)
		end
	end
	return table.unpack(scores, 1, seats)
end

-- What a move is called. One that cannot be written out goes by its place in the list.
function driver.name(state: any, list: any, index: number, is_dice: boolean): string
	local move = list[index]
	if rules.move_name and not is_dice then
		move = rules.move_name(state, move)
	end
	if type(move) == "table" and #move > 0 and pcall(table.concat, move) then
		return table.concat(move, "-")
	end
	return if type(move) == "string" or type(move) == "number" then tostring(move) else tostring(index)
end

-- Who sees a move, as `cards.luau` gives it.
function driver.audience(state: any, list: any, index: number): number
	return rules.audience(state, list[index])
end

function driver.feature(state: any, seat: number, name: string): number
	local value = rules.features[name](state, seat)
	if type(value) ~= "number" or not (math.abs(value) < 1e15) then
		fail("the feature `%s` returned %s; it must return a finite number", name, describe(value))
	end
	return value
end

-- `draw` gets a copy, so that it cannot change the game.
function driver.shapes(state: any, seat: number): any
	return rules.draw((copy(state)), seat)
end

-- The place in `list` of the move that one of the rules' own players chooses.
function driver.scripted_move(state: any, list: any, name: string): number
	local move = rules.players[name](state, table.clone(list))
	local index = table.find(list, move)
	if not index then
		fail("the player `%s` returned %s, which is not one of the legal moves", name, describe(move))
	end
	return index :: number
end

return driver
