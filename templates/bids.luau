-- Goofspiel: a prize card is turned up, and both seats bid a card at the same time. The higher bid
-- takes the prize, and a tie discards it. Each card is bid once, and most points wins.
--
--   playbreed check FILE             test the rules, and that no secret leaks
--   playbreed evolve FILE,cards=5    breed an opponent
--   playbreed balance FILE           see whether the game is fair
--
-- Keep all that changes in the state table. There are no files, no clock and no math.random.

local cards = option("cards", 7, 2, 13)

local game = {}

-- The kinds of card: a list of names, or a number for the cards 1, 2, 3 and so on. A pile is a list
-- that says how many it holds of each kind.
game.cards = cards

-- Players see only these parts of the state. All of them are open here, and the one secret is the bid.
game.counts = {
	{ name = "prize", cards = true, max = 1 },
	{ name = "prizes_left", cards = true, max = 1 },
	{ name = "hand", cards = true, max = 1, per_seat = true },
	{ name = "points", max = cards * (cards + 1) // 2, per_seat = true },
}

-- deal(state, from, to) moves a random card once this function has returned, if there is one left.
function game.start()
	local state = {
		prize = table.create(cards, 0),
		prizes_left = table.create(cards, 1),
		hand = { table.create(cards, 1), table.create(cards, 1) },
		points = { 0, 0 },
	}
	deal(state, state.prizes_left, state.prize)
	return state
end

-- Whose turn it is: a seat from 1, "over", or a list of seats that choose at the same time.
function game.turn(state)
	return if #cards_in(state.prize) == 0 then "over" else { 1, 2 }
end

-- One seat's legal moves. cards_in lists the kinds of card that a pile holds.
function game.moves(state, seat)
	return cards_in(state.hand[seat])
end

-- What the choices do, once all are made. `bids` has the move of each seat, and all of them now show.
-- A game that also has turns of one seat defines game.play(state, move, seat) for those.
function game.play_together(state, bids)
	local prize = cards_in(state.prize)[1]
	if bids[1] ~= bids[2] then
		state.points[if bids[1] > bids[2] then 1 else 2] += prize
	end
	for seat, bid in bids do
		state.hand[seat][bid] = 0
	end
	state.prize[prize] = 0
	deal(state, state.prizes_left, state.prize)
end

-- A score for each seat, at any point in the game. At the end the highest wins, and equals share.
function game.scores(state)
	return state.points
end

-- Optional: your own strategies, which every verdict tests the champion against. They are given only
-- the counts that their seat sees.
game.players = {
	["match-prize"] = function(state, moves, _seat)
		local prize = cards_in(state.prize)[1]
		return if table.find(moves, prize) then prize else moves[1]
	end,
}

-- Optional: how the web page and `play` show the game. It never changes a result.
game.drawing = {
	title = "Goofspiel",
	rules = [[A prize is turned up, and both seats bid a card at the same time. The higher bid takes the prize as
		points, and a tie discards it. Each card is bid once, and most points wins.]],
	counts = { hand = "hand", prize = { style = "pile", colour = "gold" }, prizes_left = { colour = "gold" } },
}

return game
