--!strict
-- Copies states so that the rules cannot tell a copy from its original.
--
-- A state may hold one table twice, and moves may hold its tables. Both may also hold constants, the tables that the
-- rules made as they loaded and can compare with. Luau cannot list those, so they are found as they appear: a table
-- that comes out of the same call on two copies of a state was not made by that call.

type Twins = { [any]: any }

local constants: { [any]: boolean } = setmetatable({}, { __mode = "k" }) :: any
local copies = { has_met_closure = false }

-- The loaded tables that `start` hands out for `play` to change. They are copied like any other part of a state.
local templates: { [any]: boolean } = {}

function copies.add_template(template: any)
	templates[template] = true
end

-- `twins` maps each table that has been copied to its copy, and each copy to itself.
local function copy(value: any, twins: Twins): any
	if constants[value] then
		return value
	elseif type(value) ~= "table" then
		copies.has_met_closure = copies.has_met_closure or type(value) == "function"
		return value
	elseif twins[value] then
		return twins[value]
	end
	local twin = table.clone(value)
	twins[value], twins[twin] = twin, twin
	for key, part in next, value do
		if type(key) == "table" and not constants[key] then
			rawset(twin, key, nil)
			rawset(twin, copy(key, twins), copy(part, twins))
		elseif type(part) == "table" or type(part) == "function" then
			rawset(twin, key, copy(part, twins))
		end
	end
	local metatable = getmetatable(value)
	if metatable then
		setmetatable(twin, copy(metatable, twins))
	end
	return if table.isfrozen(value) then table.freeze(twin) else twin
end
copies.copy = copy

-- Whether the copies in `twins` have come to hold a table that is neither one of them nor a known constant.
function copies.hold_strangers(twins: Twins): boolean
	local function is_stranger(value: any): boolean
		return type(value) == "table" and not twins[value] and not constants[value]
	end
	for original, twin in twins do
		if rawequal(original, twin) then
			for key, part in next, twin do
				if (type(part) == "table" or type(key) == "table") and (is_stranger(part) or is_stranger(key)) then
					return true
				end
			end
			if is_stranger(getmetatable(twin)) then
				return true
			end
		end
	end
	return false
end

-- Notes the constants in two results of the same call.
function copies.find_constants(first: any, second: any)
	local seen = {}
	local function compare(one: any, other: any)
		if type(one) ~= "table" and type(one) ~= "function" or constants[one] or seen[one] then
			return
		elseif rawequal(one, other) and not templates[one] then
			constants[one] = true
		elseif type(one) == "table" and type(other) == "table" then
			seen[one] = true
			for key, part in next, one do
				local counterpart = rawget(other, key)
				if counterpart ~= nil then
					compare(key, key)
					compare(part, counterpart)
				end
			end
			compare(getmetatable(one), getmetatable(other))
		end
	end
	compare(first, second)
end

return copies
