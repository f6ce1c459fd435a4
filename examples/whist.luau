-- Short whist, for two teams of partners who sit opposite. The whole pack is dealt, and spades are trumps. Follow suit
-- if you can. The highest trump takes the trick, or else the highest card of the suit led, and its seat leads next.
-- The team with more tricks wins. With ranks=13 it has the full pack.
local ranks = option("ranks", 7, 2, 13)

local SUITS = { "clubs", "diamonds", "hearts", "spades" }
local TRUMPS = 4
local SEATS = 4

-- Players read a move by the words of its name, so "hearts-12" shares what is learned of hearts and of high cards.
local NAMES, SUIT_OF, RANK_OF = {}, {}, {}
for suit, name in SUITS do
	for rank = 1, ranks do
		table.insert(NAMES, `{name}-{14 - ranks + rank}`)
		table.insert(SUIT_OF, suit)
		table.insert(RANK_OF, rank)
	end
end

local game = {}

game.seats = { "North", "East", "South", "West" }
game.teams = { { 1, 3 }, { 2, 4 } }
game.cards = NAMES
game.counts = {
	{ name = "hand", cards = true, max = 1, per_seat = true, private = true },
	{ name = "played", cards = true, max = 1 },
	{ name = "trick", cards = true, max = 1 },
	{ name = "cards_down", max = SEATS - 1 },
	{ name = "suit_led", index = true, length = #SUITS },
	-- The rank of the card that is taking the trick so far, whether it is a trump, and whose it is.
	{ name = "best_rank", max = ranks },
	{ name = "trumped", max = 1 },
	{ name = "taking", max = 1, per_seat = true },
	-- The suits that each seat has failed to follow.
	{ name = "void", max = 1, per_seat = true, length = #SUITS },
	{ name = "tricks", max = ranks, per_seat = true },
}

function game.start()
	local state = {
		hand = {},
		void = {},
		played = table.create(#NAMES, 0),
		trick = table.create(#NAMES, 0),
		cards_down = 0,
		suit_led = 0,
		best_rank = 0,
		trumped = false,
		taking = table.create(SEATS, false),
		tricks = table.create(SEATS, 0),
		tricks_left = ranks,
		seat = 1,
	}
	local deck = table.create(#NAMES, 1)
	for seat = 1, SEATS do
		state.hand[seat] = table.create(#NAMES, 0)
		state.void[seat] = table.create(#SUITS, false)
		deal(state, deck, state.hand[seat], ranks)
	end
	return state
end

function game.turn(state)
	return if state.tricks_left == 0 then "over" else state.seat
end

function game.moves(state, seat)
	local held, following = cards_in(state.hand[seat]), {}
	for _, card in held do
		if SUIT_OF[card] == state.suit_led then
			table.insert(following, card)
		end
	end
	return if #following > 0 then following else held
end

function game.move_name(_state, card)
	return NAMES[card]
end

local function takes_the_trick(state, card)
	local suit = SUIT_OF[card]
	if suit == TRUMPS and not state.trumped then
		return true
	end
	return suit == (if state.trumped then TRUMPS else state.suit_led) and RANK_OF[card] > state.best_rank
end

local function end_trick(state)
	local winner = table.find(state.taking, true)
	move_cards(state.trick, state.played)
	state.tricks[winner] += 1
	state.tricks_left -= 1
	state.taking[winner] = false
	state.seat, state.cards_down, state.suit_led, state.best_rank, state.trumped = winner, 0, 0, 0, false
end

function game.play(state, card, seat)
	move_cards(state.hand[seat], state.trick, card)
	state.cards_down += 1
	if state.suit_led == 0 then
		state.suit_led = SUIT_OF[card]
	elseif SUIT_OF[card] ~= state.suit_led then
		state.void[seat][state.suit_led] = true
	end
	if takes_the_trick(state, card) then
		state.best_rank, state.trumped = RANK_OF[card], SUIT_OF[card] == TRUMPS
		for other = 1, SEATS do
			state.taking[other] = other == seat
		end
	end
	state.seat = seat % SEATS + 1
	if state.cards_down == SEATS then
		end_trick(state)
	end
end

function game.scores(state)
	return state.tricks
end

local PIPS, COURT = { "♣", "♦", "♥", "♠" }, { [11] = "J", [12] = "Q", [13] = "K", [14] = "A" }
local faces = {}
for card, name in NAMES do
	local number = 14 - ranks + RANK_OF[card]
	faces[name] = (COURT[number] or number) .. PIPS[SUIT_OF[card]]
end
game.drawing = {
	title = "Short whist",
	rules = [[Partners sit opposite, and spades are trumps. Follow suit if you can. The highest trump takes the trick, or
		else the highest card of the suit led, and its seat leads next. The team with more tricks wins.]],
	faces = faces,
	counts = {
		played = "pile", suit_led = { names = SUITS },
		cards_down = "hidden", best_rank = "hidden", trumped = "hidden", taking = "hidden", void = "hidden",
	},
}

return game
