--!strict
-- Makes the library's functions pay for their length. Each is one call, however long it runs.

local charge: (number) -> () = ...
local tables: any, strings: any, unicode: any = table, string, utf8

-- Below this a call costs about what any other does.
local SHORT = 64

local function priced(original: any, length_of: (...any) -> number): any
	return function(...)
		local length = length_of(...)
		if length > SHORT then
			charge(length)
		end
		return original(...)
	end
end

local function items(list: any): number
	return if type(list) == "table" then rawlen(list) else 0
end

local function bytes(text: any): number
	return if type(text) == "string" then #text / 8 else 0
end

for _, name in { "find", "concat", "insert", "remove", "clear", "maxn" } do
	tables[name] = priced(tables[name], items)
end
tables.sort = priced(tables.sort, function(list: any)
	return items(list) * 32
end)
tables.move = priced(tables.move, function(_: any, first: any, last: any)
	return (tonumber(last) or 0) - (tonumber(first) or 0)
end)
-- At worst, all that is sought is compared at each place.
local function search(text: any, sought: any): number
	return bytes(text) * math.max(1, bytes(sought) / 8)
end
strings.find = priced(strings.find, search)
strings.split = priced(strings.split, search)
unicode.len = priced(unicode.len, bytes)
unicode.offset = priced(unicode.offset, bytes)
