-- The multiplexer, a classic task of genetic programming: the address bits say which data bit is the answer.
-- With 2 address bits it has 6 inputs and 64 cases, and with 3 it has 11 and 2,048.

local ADDRESS_BITS = option("address_bits", 2, 1, 3)
local DATA_BITS = 2 ^ ADDRESS_BITS

local problem = { inputs = {}, cases = {} }

for bit = 0, ADDRESS_BITS - 1 do
	table.insert(problem.inputs, `a{bit}`)
end
for bit = 0, DATA_BITS - 1 do
	table.insert(problem.inputs, `d{bit}`)
end

for number = 0, 2 ^ #problem.inputs - 1 do
	local case = {}
	for place, name in problem.inputs do
		case[name] = bit32.extract(number, place - 1)
	end
	case.truth = case[`d{number % DATA_BITS}`] == 1
	table.insert(problem.cases, case)
end

-- An answer above 0 stands for true.
function problem.error(answer, case)
	return (answer > 0) ~= case.truth
end

return problem
