-- Duel: each seat holds three cards. One leads a card, the other answers, and the higher takes both
-- as points. The lead wins a tie. A spy is the lowest card, but whoever plays one gets a look at the
-- other's hand. Both then draw, and the winner leads. When the cards run out, most points wins.
--
--   playbreed check FILE      test the rules, and that no secret leaks
--   playbreed evolve FILE     breed an opponent
--   playbreed balance FILE    see whether the game is fair
--
-- Keep all that changes in the state table. There are no files, no clock and no math.random.

-- The kinds of card. In the rules a card is its number in this list, and a pile is a list that
-- says how many it holds of each kind. A pile has no order: `deal` draws from it at random.
local CARDS = { "spy", "page", "knight", "queen", "king" }
local COPIES = { 4, 4, 3, 3, 2 }
local SPY = 1

local hand_size = option("hand", 3, 1, 5)

local game = {}

game.cards = CARDS

-- Players see only these parts of the state, so the deck is a secret from everyone. A seat sees only
-- its own entry of a `private` count. `cards` marks a pile, or with `index` one card or 0 for none.
game.counts = {
	{ name = "hand", cards = true, max = 4, per_seat = true, private = true },
	{ name = "spied", cards = true, max = 4, per_seat = true, private = true },
	{ name = "led", cards = true, index = true },
	{ name = "discards", cards = true, max = 4 },
	{ name = "points", max = 44, per_seat = true },
}

local function empty_pile()
	return table.create(#CARDS, 0)
end

-- deal(state, from, to, count) moves cards once this function has returned. Each is seen by whoever
-- sees one of the two piles, and a pile that runs out deals no more.
function game.start()
	local state = {
		deck = table.clone(COPIES),
		hand = { empty_pile(), empty_pile() },
		spied = { empty_pile(), empty_pile() },
		discards = empty_pile(),
		led = 0,
		points = { 0, 0 },
		seat = 1,
	}
	for seat = 1, 2 do
		deal(state, state.deck, state.hand[seat], hand_size)
	end
	return state
end

-- Whose turn it is: a seat from 1, or "over". It is not asked until every deal is done.
function game.turn(state)
	return if #cards_in(state.hand[state.seat]) == 0 then "over" else state.seat
end

-- The legal moves, which may depend only on what the seat has seen. cards_in lists a pile's kinds.
function game.moves(state, seat)
	return cards_in(state.hand[seat])
end

-- Players know a move by its name, so give it the same one in every position. Every seat sees a
-- move, unless game.seen_by(state, move, seat) returns the seats that do.
function game.move_name(_state, card)
	return CARDS[card]
end

function game.play(state, card, seat)
	local other = 3 - seat
	move_cards(state.hand[seat], state.discards, card)
	state.spied[other][card] = math.max(0, state.spied[other][card] - 1)
	if card == SPY then
		-- A look at a secret is a copy of it in a private count.
		state.spied[seat] = table.clone(state.hand[other])
	end
	if state.led == 0 then
		state.led, state.seat = card, other
		return
	end
	local winner = if card > state.led then seat else other
	state.points[winner] += card + state.led
	state.led, state.seat = 0, winner
	deal(state, state.deck, state.hand[winner])
	deal(state, state.deck, state.hand[3 - winner])
end

-- A score for each seat, at any point in the game. At the end the highest wins, and equals share.
-- Set game.stakes if scores are amounts such as chips, and game.teams for partners.
function game.scores(state)
	return state.points
end

-- Optional: your own strategies, which every verdict tests the champion against. They are given only
-- the counts that their seat sees.
game.players = {
	["just-enough"] = function(state, moves, _seat)
		for _, card in moves do
			if card > state.led then
				return card
			end
		end
		return moves[1]
	end,
}

-- Optional: how the web page and `play` show the game. It never changes a result.
game.drawing = {
	title = "Duel",
	rules = [[One leads a card and the other answers. The higher takes both as points, from 1 for a spy to 5 for a king,
		and the lead wins a tie. A spy looks at the other's hand. Both then draw, and the winner leads. Most points wins.]],
	faces = { spy = "1 spy", page = "2 page", knight = "3 knight", queen = "4 queen", king = "5 king" },
	counts = {
		hand = "hand",
		led = "pile",
		discards = { label = "played" },
	},
}

return game
