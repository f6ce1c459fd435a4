-- Pig: roll as often as you dare, then hold to bank the total. A 1 loses the total and the turn.
-- The first to 100 wins.
--
--   playbreed check FILE             test the rules
--   playbreed evolve FILE,seats=3    breed an opponent
--   playbreed balance FILE           see whether the game is fair
--
-- Every seat sees everything. For hands of cards or secret choices, start from `cards` or `bids`.
-- Keep all that changes in the state table. There are no files, no clock and no math.random.

-- option(name, default, lowest, highest) lets commands say FILE,seats=3,target=50.
local seats = option("seats", 2, 2, 4)
local target = option("target", 100, 10, 200)

local game = {}

game.seats = seats

-- Players see these whole numbers of the state. `max` is about the highest that matters, and
-- `per_seat` marks a list with an entry for each seat.
game.counts = {
	{ name = "score", max = target, per_seat = true },
	{ name = "total", max = math.min(target, 60) },
}

-- Longer games are stopped and counted as capped. Each roll of the dice counts as a move.
game.max_plies = 20 * seats * target

-- The state at the start: any table of numbers, strings, booleans and more tables.
function game.start()
	return { score = table.create(seats, 0), total = 0, seat = 1, rolling = false }
end

-- Whose turn it is: a seat from 1, "dice" or "over".
function game.turn(state)
	if state.score[state.seat] >= target then
		return "over"
	end
	return if state.rolling then "dice" else state.seat
end

-- The legal moves. Any value will do, and words are their own names.
function game.moves(state)
	return if state.total == 0 then { "roll" } else { "roll", "hold" }
end

local function end_turn(state)
	state.total = 0
	state.seat = state.seat % seats + 1
end

-- What a move does. Change the state in place: playbreed copies it when it needs to.
function game.play(state, move)
	if move == "roll" then
		state.rolling = true
	else
		state.score[state.seat] += state.total
		end_turn(state)
	end
end

-- What the dice can show. For unequal chances return a second list, of weights.
-- For several dice, return dice_sums(2) or dice_throws(5), which give both lists.
function game.dice(_state)
	return { 1, 2, 3, 4, 5, 6 }
end

-- What a roll does.
function game.roll(state, face)
	state.rolling = false
	state.total += face
	if face == 1 then
		end_turn(state)
	elseif state.score[state.seat] + state.total >= target then
		state.score[state.seat] += state.total
	end
end

-- A score for each seat, at any point in the game. At the end the highest wins, and equals share.
function game.scores(state)
	return state.score
end

-- Optional: your own strategies. Commands take them by name, and every verdict tests the champion
-- against them. Breeding never sees them unless a recipe asks for it.
game.players = {
	["hold-at-20"] = function(state, _moves)
		return if state.total >= 20 then "hold" else "roll"
	end,
}

-- Optional: how the web page and `play` show the game. It never changes a result.
game.drawing = {
	title = "Pig",
	rules = `Roll as often as you dare, then hold to bank the total. A 1 loses the total and the turn. \z
		The first to {target} wins.`,
	counts = { score = "track", total = { label = "this turn" } },
}

return game
