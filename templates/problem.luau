-- A problem for playbreed: cases, and how wrong an answer to one is. Edit it, then:
--   playbreed check FILE     looks for mistakes
--   playbreed evolve FILE    breeds a formula, and tests it on cases that it has not seen
-- Add --set genome.kind=critter, or registers, weights or network, for another kind of answer.

local problem = {}

-- What a program may read of a case. Each is a number, or true or false.
problem.inputs = { "width", "height" }

-- A list of cases, or a function that returns one. `random` is like `math.random`, but always gives the
-- same numbers. Besides the inputs, a case may hold anything that `error` needs.
function problem.cases(random)
	local cases = {}
	for _ = 1, 100 do
		local width, height = random(2, 30), random(2, 30)
		-- How many cells of a board are not on its edge.
		table.insert(cases, { width = width, height = height, inside = (width - 2) * (height - 2) })
	end
	return cases
end

-- How wrong an answer is: 0 if it is right, and more the worse it is. `true` counts as 1 and `false` as 0.
-- The answer is always a finite number. A program that gives none gets the worst error without being asked.
function problem.error(answer, case)
	return math.abs(answer - case.inside)
end

return problem
