-- A small logic task: when does the alarm ring? Eight switches give 256 cases, and every switch matters.
-- A program that is right on the cases that were held out has found the rule, and not learned a table.

local problem = {
	inputs = { "door", "key", "front_beam", "back_beam", "night", "smoke", "heat", "empty" },
	cases = {},
}

for number = 0, 255 do
	local case = {}
	for place, name in problem.inputs do
		case[name] = bit32.extract(number, place - 1) == 1
	end
	case.rings = (case.door and not case.key)
		or (case.night and case.front_beam ~= case.back_beam)
		or (case.smoke and case.heat and case.empty)
	table.insert(problem.cases, case)
end

-- Programs read true as 1 and false as 0. An answer above 0 stands for ringing.
function problem.error(answer, case)
	return (answer > 0) ~= case.rings
end

return problem
