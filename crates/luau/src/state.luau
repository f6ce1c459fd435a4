--!strict
-- Copies states so that the rules cannot tell a copy from its original.
--
-- A state is a graph and not a tree: it may hold one table twice, or in a circle, and moves may hold its tables.
-- It may also hold constants, the tables that the file built as it loaded, which the rules can compare it with.
local rules: any, globals: any, upvalues: any, copy: any = ...

local function is_reference(value: any): boolean
	return type(value) == "table" or type(value) == "function"
end

-- Such a table is iterated in the order of its keys' addresses, which differ from machine to machine.
local function is_keyed_by_references(value: any): boolean
	for key in next, value do
		if is_reference(key) then
			return true
		end
	end
	return false
end

local states = { has_met_table_keys = false, starts_with_closures = false, constants = {} }

-- Every table and function that the rules can reach without calling anything, and without going through `barred`.
-- Each has a number that is the same on every machine, or else 0.
local function reach(barred: any): { [any]: number }
	local found = {}
	local queue = {}
	-- Tables whose contents have no fixed order. They wait until all the rest has been numbered.
	local unordered = {}
	local is_ordered = true
	local function add(value: any)
		if is_reference(value) and not found[value] and not rawequal(value, barred) then
			table.insert(queue, value)
			found[value] = if is_ordered then #queue else 0
		end
	end
	local function add_contents(value: any)
		for key, part in next, value do
			add(key)
			add(part)
		end
		add(getmetatable(value))
	end
	add(rules)
	add(globals)
	local done = 0
	while done < #queue or #unordered > 0 do
		if done == #queue then
			is_ordered = false
			states.has_met_table_keys = true
			add_contents(table.remove(unordered))
			continue
		end
		done += 1
		local value = queue[done]
		if type(value) == "function" then
			add_contents(upvalues(value))
		elseif is_keyed_by_references(value) then
			table.insert(unordered, value)
		else
			add_contents(value)
		end
	end
	return found
end

local constants = reach(nil)
states.constants = constants

-- Frozen tables that are known to hold nothing that can change.
local inert: any = setmetatable({}, { __mode = "k" })

local function is_inert(value: any): boolean
	if type(value) ~= "table" or constants[value] or inert[value] then
		return true
	elseif not table.isfrozen(value) then
		return false
	end
	inert[value] = true
	for key, part in next, value do
		if not (is_inert(key) and is_inert(part)) then
			inert[value] = nil
			return false
		end
	end
	return true
end

-- The table that `copy` works in, kept so that no call has to make one.
local twins = {}

-- A copy of the state, and the move carried over to it. There is none for a move that holds a closure.
function states.copy(state: any, move: any): (any, any)
	return copy(twins, constants, is_inert, state, move)
end

-- A constant in the first state is either a template that `play` may change, or a token such as a phase that the
-- rules compare with. The functions below tell which.
local snapshots: { [any]: any } = {}
local changed: { [any]: boolean } = {}

-- Takes a snapshot of each constant that the first state holds. Says whether a copy might play otherwise, because
-- one of them can change, or because a closure may have captured the original.
function states.watch(state: any): boolean
	local seen = {}
	local can_change = false
	local function visit(value: any)
		if type(value) == "table" and not seen[value] then
			seen[value] = true
			if constants[value] then
				snapshots[value] = table.clone(value)
				can_change = can_change or not table.isfrozen(value)
			end
			for _, part in next, value do
				visit(part)
			end
		elseif type(value) == "function" and not constants[value] then
			states.starts_with_closures = true
		end
	end
	visit(state)
	return can_change or states.starts_with_closures
end

-- Whether every entry of `one` is also in `other`.
local function is_within(one: any, other: any): boolean
	for key, part in next, one do
		if not rawequal(part, rawget(other, key)) then
			return false
		end
	end
	return true
end

-- Undoes and notes what a game did to the watched constants.
function states.restore()
	for value, snapshot in snapshots do
		if not table.isfrozen(value) and not (is_within(value, snapshot) and is_within(snapshot, value)) then
			changed[value] = true
			table.clear(value)
			for key, part in next, snapshot do
				rawset(value, key, part)
			end
		end
	end
end

-- A template is what trial games changed, what only `start` can name, or what holds either, and is copied from now
-- on. The tokens are frozen, so that a change that the trial games missed is an error and not a wrong result.
function states.settle_templates()
	states.restore()
	local named = reach(rules.start)
	local is_template = table.clone(changed)
	for value in snapshots do
		is_template[value] = is_template[value] or not named[value]
	end
	repeat
		local has_grown = false
		for value in snapshots do
			for _, part in next, value do
				if is_template[part] and not is_template[value] then
					is_template[value] = true
					has_grown = true
				end
			end
		end
	until not has_grown
	for value in snapshots do
		if is_template[value] then
			constants[value] = nil
		elseif not table.isfrozen(value) then
			table.freeze(value)
		end
	end
	table.clear(inert)
end

return states
