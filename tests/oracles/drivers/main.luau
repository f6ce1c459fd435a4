-- selene: allow(undefined_variable)
local bot, lines = load_module("bot.luau"), read_file("tree.txt"):split("\n")

local function numbers(line)
	local list = line:split(" ")
	for place, word in list do
		list[place] = tonumber(word) or word
	end
	return list
end

local seats, task_count = table.unpack(numbers(lines[1]))
local parsed = {}

local function node(index)
	parsed[index] = parsed[index] or numbers(lines[2 + task_count + index])
	return parsed[index]
end

local rules = {}
function rules.turn(state)
	return ({ [-1] = "over", [-2] = "dice" })[node(state)[2]] or node(state)[2]
end
function rules.moves(state)
	local moves = {}
	for place = 1, node(state)[6] do
		moves[place] = node(state)[1] + place - 1
	end
	return moves
end
function rules.after(_, move)
	return move
end
function rules.cells(state)
	return table.move(node(state), 8 + seats, #node(state) - 1, 1, {})
end
function rules.scores(state)
	return table.move(node(state), 8, 7 + seats, 1, {})
end
function rules.odds(_, face)
	return node(face)[7]
end
function rules.roller(state)
	return node(state)[3]
end
function rules.name(_, move)
	return lines[2 + task_count + move]:match("%S+$")
end
function rules.played(state, ago)
	return node(state)[4 + ago]
end

for task = 1, task_count do
	local kind, state, number, level = table.unpack(numbers(lines[1 + task]))
	if kind == 0 then
		print(bot.my_self_test())
	elseif kind == 1 then
		print(bot.my_test_rules(rules, state))
	elseif kind == 2 then
		print(bot.my_choose_move(rules, state, number / 1000, level))
	else
		print(bot.my_move_at_depth(rules, state, number))
	end
end
-- For a rules file, the export holds those rules, and they must pass its own test.
assert(not bot.rules or bot.my_test_rules(bot.rules, bot.rules.start()) == "", "its own rules differ")
