--!strict
-- Counts of items, and how to write them for a player.

local world = require("@throng")

export type Goods = { [string]: number }

local goods = {}

function goods.label(item_or_role: string): string
	local kind = world.item(item_or_role)
	return if kind then kind.label:lower() else item_or_role
end

--- Such as "2 cord, 6 timber".
function goods.text(counts: Goods): string
	local names = {}
	for name in counts do
		table.insert(names, name)
	end
	table.sort(names)
	for index, name in names do
		names[index] = `{counts[name]} {goods.label(name)}`
	end
	return table.concat(names, ", ")
end

--- Divides some goods into what is within limits, and what is over.
function goods.divide(counts: Goods, limits: Goods): (Goods, Goods)
	local within: Goods, over: Goods = {}, {}
	for name, count in counts do
		local allowed = math.min(limits[name] or 0, count)
		if allowed > 0 then
			within[name] = allowed
		end
		if allowed < count then
			over[name] = count - allowed
		end
	end
	return within, over
end

--- Divides what is wanted into what the handler's own entity holds, and what it lacks.
function goods.split(self: world.Entity, wanted: Goods): (Goods, Goods)
	local held: Goods = {}
	for name in wanted do
		held[name] = self:count(name)
	end
	return goods.divide(wanted, held)
end

function goods.total(counts: Goods): number
	local total = 0
	for _, count in counts do
		total += count
	end
	return total
end

return goods
