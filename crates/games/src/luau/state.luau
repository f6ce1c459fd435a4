--!strict
-- Copies and compares states so that the rules cannot tell a copy from its original.
--
-- A state is a graph and not a tree: it may hold one table twice, or in a circle, and moves may hold its tables.
-- It may also hold constants, the tables that the file built as it loaded, which the rules can compare it with.
local rules: any, globals: any, upvalues: (any) -> { any } = ...

-- `table.unpack` has a limit.
local LONGEST_UNPACKED = 4000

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

local states = { has_met_table_keys = false, starts_with_closures = false }

-- Each constant table and function has a number that is the same on every machine, or else 0.
local constants: { [any]: number } = {}
do
	local queue, unordered, is_ordered = {}, {}, true
	local function add(value: any)
		if is_reference(value) and not constants[value] then
			table.insert(queue, value)
			constants[value] = if is_ordered then #queue else 0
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
			is_ordered, states.has_met_table_keys = false, true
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
end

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

-- From each table of the state that was last copied to its copy.
local twins: { [any]: any } = {}
local has_met_closure = false

local function copy(value: any): any
	local known = twins[value]
	if known then
		return known
	end
	local is_frozen = table.isfrozen(value)
	if constants[value] or is_frozen and is_inert(value) then
		return value
	end
	local twin = table.clone(value)
	twins[value] = twin
	-- A list of numbers, such as a board, needs no loop here: the library checks it much faster.
	local length = rawlen(value)
	local is_long_list = length > 8 and length < LONGEST_UNPACKED and next(value, length) == nil
	if not (is_long_list and pcall(math.max, table.unpack(value))) then
		for key, part in next, value do
			if type(part) == "table" then
				part = copy(part)
				twin[key] = part
			elseif type(part) == "function" and not constants[part] then
				has_met_closure = true
			end
			if type(key) == "table" then
				twin[key] = nil
				rawset(twin, copy(key), part)
			end
		end
	end
	local metatable = getmetatable(value)
	if metatable then
		setmetatable(twin, copy(metatable))
	end
	return if is_frozen then table.freeze(twin) else twin
end

function states.copy(state: any): any
	table.clear(twins)
	return copy(state)
end

-- The move that stands to the last copy as `move` does to its original. There is none for a move that holds a
-- closure, since what that captured cannot be replaced.
function states.carry_over(move: any): any
	if type(move) ~= "table" then
		return if type(move) == "function" and not constants[move] then nil else move
	end
	has_met_closure = false
	local twin = copy(move)
	return if has_met_closure then nil else twin
end

local function spell_plain(value: any): string?
	if type(value) == "string" then
		return `{#value}"{value}`
	elseif not is_reference(value) then
		return tostring(value)
	elseif (constants[value] or 0) > 0 then
		return `c{constants[value]}`
	end
	return if type(value) == "function" then "function" else nil
end

-- The plain fields of a table, by which one that has no number yet is put in order.
local function outline(value: any): string
	local fields = {}
	for key, part in next, value do
		table.insert(fields, `{spell_plain(key)}={spell_plain(part)}`)
	end
	table.sort(fields)
	return table.concat(fields, ",")
end

-- Text that is equal only for equal states. Tables are numbered as they are met, so that sharing shows.
function states.spell(state: any): string
	local queue, numbers, words = { state }, { [state] = 1 }, {}
	local function spell(value: any): string
		local plain = spell_plain(value)
		if plain then
			return plain
		elseif not numbers[value] then
			table.insert(queue, value)
			numbers[value] = #queue
		end
		return `#{numbers[value]}`
	end
	-- Entries whose keys have no order wait until their keys have had the chance to be numbered.
	local done, waiting = 0, {}
	while done < #queue do
		done += 1
		local value, labels, fields = queue[done], {}, {}
		local length = rawlen(value)
		for index = 1, length do
			table.insert(words, spell(rawget(value, index)))
		end
		for key, part in next, value do
			if type(key) ~= "number" or key < 1 or key > length or key % 1 ~= 0 then
				local label = spell_plain(key)
				states.has_met_table_keys = states.has_met_table_keys or is_reference(key)
				if label then
					table.insert(labels, label)
					fields[label] = part
				else
					table.insert(waiting, { owner = done, key = key, part = part, order = "" })
				end
			end
		end
		table.sort(labels)
		for _, label in labels do
			table.insert(words, `{label}={spell(fields[label])}`)
		end
		table.insert(words, `;{spell(getmetatable(value))}`)
		if done == #queue and #waiting > 0 then
			for _, entry in waiting do
				entry.order = `{entry.owner} {numbers[entry.key] or outline(entry.key)} {spell_plain(entry.part)}`
			end
			table.sort(waiting, function(a, b)
				return a.order < b.order
			end)
			for _, entry in waiting do
				table.insert(words, `{entry.owner}:{spell(entry.key)}={spell(entry.part)}`)
			end
			table.clear(waiting)
		end
	end
	return table.concat(words, ",")
end

-- A constant in the first state is either a template that `play` will change, or a token such as a phase that the
-- rules compare with. The functions below let trial games tell which.
local snapshots: { [any]: any } = {}
local changed: { [any]: boolean } = {}

-- Takes a snapshot of each constant that the first state holds. Says whether a copy might play otherwise, because
-- one of them can change, or because a closure may have captured the original.
function states.watch(state: any): boolean
	local seen, can_change = {}, false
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

local numbers_of_watched: { [any]: number } = {}

-- From now on every watched constant is a template, and is copied.
function states.copy_watched()
	states.restore()
	for value in snapshots do
		numbers_of_watched[value], constants[value] = constants[value], nil
	end
	table.clear(inert)
end

-- From now on only those are that changed, or that hold one that did. The others are frozen, so that a change
-- that the trial games missed is an error and not a wrong result.
function states.share_unchanged()
	repeat
		local has_grown = false
		for value in snapshots do
			for _, part in next, value do
				if changed[part] and not changed[value] then
					changed[value], has_grown = true, true
				end
			end
		end
	until not has_grown
	for value in snapshots do
		if not changed[value] then
			constants[value] = numbers_of_watched[value]
			if not table.isfrozen(value) then
				table.freeze(value)
			end
		end
	end
end

return states
