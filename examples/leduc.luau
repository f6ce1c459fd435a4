-- Leduc poker (Southey and others, 2005), with two jacks, two queens and two kings. Each seat antes 1 and is dealt a
-- card. After a round of betting one card is turned up, and there is a second round. A raise is 2 in the first round
-- and 4 in the second, and a round has two at most. A pair wins, or else the higher card. It is built in as `leduc`.
local game = {}

game.cards = { "Js", "Jh", "Qs", "Qh", "Ks", "Kh" }
game.stakes = 13
game.counts = {
	{ name = "hand", cards = true, max = 1, per_seat = true, private = true },
	{ name = "face_up", cards = true, max = 1 },
	{ name = "pot", max = 13, per_seat = true },
	-- Whether each seat has raised in each of the two rounds, and who did so last.
	{ name = "raised", max = 1, per_seat = true, length = 2 },
	{ name = "raised_last", max = 1, per_seat = true, length = 2 },
}

function game.start()
	local state = {
		deck = table.create(6, 1),
		hand = { table.create(6, 0), table.create(6, 0) },
		face_up = table.create(6, 0),
		pot = { 1, 1 },
		raised = { { 0, 0 }, { 0, 0 } },
		raised_last = { { 0, 0 }, { 0, 0 } },
		round = 1,
		seat = 1,
		moves = 0,
		folded = 0,
	}
	deal(state, state.deck, state.hand[1])
	deal(state, state.deck, state.hand[2])
	return state
end

function game.turn(state)
	return if state.folded > 0 or state.round > 2 then "over" else state.seat
end

function game.moves(state, seat)
	if state.pot[seat] == state.pot[3 - seat] then
		return { "call", "raise" }
	end
	return if state.raised[seat][state.round] == 1 then { "fold", "call" } else { "fold", "call", "raise" }
end

function game.play(state, move, seat)
	local other, round = 3 - seat, state.round
	state.seat = other
	state.moves += 1
	if move == "fold" then
		state.folded = seat
	elseif move == "raise" then
		state.pot[seat] = state.pot[other] + 2 * round
		state.raised[seat][round] = 1
		state.raised_last[seat][round], state.raised_last[other][round] = 1, 0
	elseif state.moves > 1 then
		state.pot[seat] = state.pot[other]
		state.round, state.seat, state.moves = round + 1, 1, 0
		if round == 1 then
			deal(state, state.deck, state.face_up)
		end
	end
end

local function rank(pile)
	return (cards_in(pile)[1] + 1) // 2
end

local function strength(state, seat)
	local own = rank(state.hand[seat])
	return if own == rank(state.face_up) then 4 else own
end

function game.scores(state)
	local won = 0
	if state.folded > 0 then
		won = if state.folded == 2 then state.pot[2] else -state.pot[1]
	elseif state.round > 2 then
		won = math.sign(strength(state, 1) - strength(state, 2)) * state.pot[1]
	end
	return { won, 0 - won }
end

return game
