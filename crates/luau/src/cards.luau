--!strict
-- The globals `deal`, `cards_in` and `move_cards`, and the wrapper around rules that have secrets.
--
-- The wrapper makes a deal into rolls of the dice, and simultaneous choices into sealed moves one after another. So the
-- drivers see ordinary rules, with one more function, `audience`. It keeps what is under way in the state, in `_deals`
-- and `_chosen`.

type Pile = { number }
type Declared = { seats: number, cards: { string }, public: { string }, per_seat: { string }, private: { string } }

-- An audience has a bit for each seat, and then one for a seal.
local ALL = 63
local SEALED = 64
local NOTHING: { any } = table.freeze({})

-- How many kinds of card the rules declare, once they have loaded.
local kinds = 0

local function deal(state: any, from: any, to: any, count: any)
	if kinds == 0 then
		error("`deal` needs `game.cards`, and can only be called during a game", 2)
	elseif type(state) ~= "table" or type(from) ~= "table" or type(to) ~= "table" then
		error("`deal` takes the state, the pile to deal from, the pile to deal to, and then how many cards", 2)
	elseif #from ~= kinds or #to ~= kinds then
		local which, length = if #from ~= kinds then "from" else "to", if #from ~= kinds then #from else #to
		error(`the pile to deal {which} has {length} entries. A pile is a list of {kinds} numbers: how many it holds of each kind of card`, 2)
	elseif count ~= nil and (type(count) ~= "number" or count % 1 ~= 0 or count < 0) then
		error("the number of cards to `deal` must be a whole number of 0 or more", 2)
	end
	state._deals = state._deals or {}
	table.insert(state._deals, { from = from, to = to, left = count or 1 })
end

local function cards_in(pile: any): { number }
	if type(pile) ~= "table" then
		error("`cards_in` takes a pile: a list with a number for each kind of card", 2)
	end
	local cards = {}
	for card = 1, #pile do
		if pile[card] > 0 then
			table.insert(cards, card)
		end
	end
	return cards
end

local function move_cards(from: any, to: any, ...: any)
	local card = ...
	if type(from) ~= "table" or type(to) ~= "table" or #from ~= #to then
		error("`move_cards` takes two piles, and the number of a card unless all are to move", 2)
	elseif select("#", ...) == 0 then
		for kind = 1, #from do
			local copies = from[kind]
			from[kind] = 0
			to[kind] += copies
		end
	elseif type(card) ~= "number" then
		error(`\`move_cards\` takes a card by its number in \`game.cards\`, and was given {card}`, 2)
	elseif (from[card] or 0) < 1 then
		error(`\`move_cards\` was asked for card {card}, which the pile does not hold`, 2)
	else
		from[card] -= 1
		to[card] += 1
	end
end

local function is_empty(pile: Pile): boolean
	for card = 1, #pile do
		if pile[card] > 0 then
			return false
		end
	end
	return true
end

-- Drops the deals that are done, or whose pile has run out.
local function settle(state: any)
	local deals = state._deals
	while deals and deals[1] and (deals[1].left == 0 or is_empty(deals[1].from)) do
		table.remove(deals, 1)
	end
end

local function next_deal(state: any): any
	return state._deals and state._deals[1]
end

local HIDDEN_FIELD = {
	__index = function(_, field: any)
		error(`\`draw\`, features and players see only the board and the counts, and \`state.{field}\` is not among those`, 2)
	end,
}
local HIDDEN_SEAT = {
	__index = function(_, seat: any)
		error(`\`draw\`, features and players see only their own seat's entry of a private count, and not that of seat {seat}`, 2)
	end,
}

local function wrap(rules: any, declared: Declared): any
	local seats, names = declared.seats, declared.cards
	local public, per_seat, private = declared.public, declared.per_seat, declared.private
	local numbers = {}
	for card, name in names do
		numbers[name] = card
	end
	kinds = #names

	-- A card is seen by whoever sees either of its piles.
	local function audience_of_deal(state: any, from: Pile, to: Pile): number
		for _, name in public do
			if state[name] == from or state[name] == to then
				return ALL
			end
		end
		local audience = 0
		for index, name in per_seat do
			local piles = state[name]
			for seat = 1, if type(piles) == "table" then seats else 0 do
				if piles[seat] == from or piles[seat] == to then
					audience = bit32.bor(audience, if index <= #private then bit32.lshift(1, seat - 1) else ALL)
				end
			end
		end
		return audience
	end

	local function bit_of(seat: any): number
		if type(seat) ~= "number" or seat % 1 ~= 0 or seat < 1 or seat > seats then
			error(`\`seen_by\` must return a seat from 1 to {seats}, a list of such seats, or nil for all of them`, 0)
		end
		return bit32.lshift(1, seat - 1)
	end

	local function audience_of_move(state: any, move: any, mover: number?): number
		local seen = if rules.seen_by then rules.seen_by(state, move, mover) else nil
		if type(seen) ~= "table" then
			return if seen == nil then ALL else bit_of(seen)
		end
		local audience = 0
		for _, seat in seen do
			audience = bit32.bor(audience, bit_of(seat))
		end
		return audience
	end

	-- Who acts next, and if it is one of several that choose at once, the list of them.
	local function next_turn(state: any): (any, any)
		local turn = rules.turn(state)
		if type(turn) ~= "table" then
			return turn, nil
		elseif #turn == 0 or not rules.play_together then
			error("`turn` returned a table. For simultaneous moves list one seat or more, and define `play_together`", 0)
		end
		return turn[#(state._chosen or NOTHING) + 1], turn
	end

	-- All that a feature, a player or `draw` is given of the state.
	local function seen_part(state: any, seat: number): any
		local seen = {}
		for _, name in public do
			seen[name] = state[name]
		end
		for index, name in per_seat do
			seen[name] = if index > #private then state[name] else setmetatable({ [seat] = state[name][seat] }, HIDDEN_SEAT)
		end
		return setmetatable(seen, HIDDEN_FIELD)
	end

	local game = { features = {}, players = {} } :: any

	function game.start(): any
		local state = rules.start()
		if type(state) == "table" then
			settle(state)
		end
		return state
	end

	function game.turn(state: any): any
		if next_deal(state) then
			return "dice"
		end
		local turn = next_turn(state)
		if turn == "dice" and not rules.dice then
			error('`turn` returned "dice", but the rules have no `dice` function. A `deal` needs no turn', 0)
		end
		return turn
	end

	function game.moves(state: any): any
		return rules.moves(state, (next_turn(state)))
	end

	function game.play(state: any, move: any): any
		local seat, together = next_turn(state)
		local returned
		if not together then
			if not rules.play then
				error("`turn` returned one seat, but the rules have no `play` function", 0)
			end
			returned = rules.play(state, move, seat)
		else
			local chosen = state._chosen or {}
			table.insert(chosen, move)
			state._chosen = #chosen < #together and chosen
			if #chosen == #together then
				local moves = {}
				for index, chooser in together do
					if moves[chooser] ~= nil then
						error(`\`turn\` listed seat {chooser} twice`, 0)
					end
					moves[chooser] = chosen[index]
				end
				returned = rules.play_together(state, moves)
			end
		end
		settle(state)
		return returned
	end

	function game.dice(state: any): (any, any)
		local pending = next_deal(state)
		if not pending then
			return rules.dice(state)
		end
		local from, faces, copies = pending.from, {}, {}
		for card = 1, #names do
			if from[card] > 0 then
				table.insert(faces, names[card])
				table.insert(copies, from[card])
			end
		end
		return faces, copies
	end

	function game.roll(state: any, face: any): any
		local pending = next_deal(state)
		local returned
		if pending then
			local card = numbers[face]
			pending.from[card] -= 1
			pending.to[card] += 1
			pending.left -= 1
			if rules.dealt then
				rules.dealt(state, card, pending.to)
			end
		else
			returned = rules.roll(state, face)
		end
		settle(state)
		return returned
	end

	function game.audience(state: any, move: any): number
		local pending = next_deal(state)
		if pending then
			return audience_of_deal(state, pending.from, pending.to)
		elseif not (rules.seen_by or rules.play_together) then
			return ALL
		end
		local seat, together = next_turn(state)
		local is_sealed = together and seat ~= together[#together]
		return audience_of_move(state, move, if seat == "dice" then nil else seat) + (if is_sealed then SEALED else 0)
	end

	function game.move_name(state: any, move: any): any
		local name = if rules.move_name then rules.move_name(state, move) else move
		local word = if type(name) == "table" then name[1] else name
		if type(word) ~= "string" and type(word) ~= "number" then
			error("with secrets a move is known by its name, so `move_name` must give it a word, a number or a list of those", 0)
		end
		return name
	end

	function game.scores(state: any): any
		return rules.scores(state)
	end

	for name, feature in rules.features or NOTHING do
		game.features[name] = function(state: any, seat: number)
			return feature(seen_part(state, seat), seat)
		end
	end
	for name, player in rules.players or NOTHING do
		game.players[name] = function(state: any, moves: any)
			local seat = next_turn(state)
			return player(seen_part(state, seat), moves, seat)
		end
	end
	if rules.draw then
		function game.draw(state: any, seat: number): any
			return rules.draw(seen_part(state, seat), seat)
		end
	end
	return table.freeze(game)
end

return { deal = deal, cards_in = cards_in, move_cards = move_cards }, wrap
