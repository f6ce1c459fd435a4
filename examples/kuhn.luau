-- Kuhn poker (Kuhn, 1950). Each seat antes 1 and is dealt one of three cards. A seat may pass or bet 1, and to pass
-- after a bet is to fold. If neither folds, the higher card takes the pot. It is built in as `kuhn`.
local game = {}

game.cards = { "J", "Q", "K" }
game.stakes = 2
game.counts = {
	{ name = "hand", cards = true, max = 1, per_seat = true, private = true },
	{ name = "pot", max = 2, per_seat = true },
}

function game.start()
	local state = { hand = { { 0, 0, 0 }, { 0, 0, 0 } }, pot = { 1, 1 }, seat = 1, moves = 0, winner = 0 }
	local deck = { 1, 1, 1 }
	deal(state, deck, state.hand[1])
	deal(state, deck, state.hand[2])
	return state
end

function game.turn(state)
	return if state.winner > 0 then "over" else state.seat
end

function game.moves(_state)
	return { "pass", "bet" }
end

function game.play(state, move, seat)
	local other = 3 - seat
	state.moves += 1
	if move == "bet" then
		state.pot[seat] += 1
	end
	if state.pot[seat] < state.pot[other] then
		state.winner = other
	elseif state.moves > 1 and state.pot[seat] == state.pot[other] then
		state.winner = if cards_in(state.hand[1])[1] > cards_in(state.hand[2])[1] then 1 else 2
	end
	state.seat = other
end

function game.scores(state)
	local won = if state.winner == 1 then state.pot[2] elseif state.winner == 2 then -state.pot[1] else 0
	return { won, 0 - won }
end

return game
