--!strict
-- Materials go to a site from a survivor's bag, and from its cart.

local world = require("@throng")
local cart = require("../building/cart")
local goods = require("../goods")
local hints = require("../survivor/hints")
local labour = require("./labour")
local reputation = require("../standing/reputation")
local sites = require("./sites")
local survivor = require("../survivor/state")

local field = world.field

type Delivered = { by: world.Entity?, goods: goods.Goods }

local ITEMS_A_POINT = 3

local Supply = world.action("Supply", { site = field.entity() }, {
	targets = { sites.Site },
	per_second = 2,
	durable = true,
})
local Unload = world.message("Unload", { site = field.entity(), needs = sites.GOODS })
local Delivered = world.message("Delivered", { by = field.entity(), goods = sites.GOODS })
local Accepted = world.message("Accepted", { goods = sites.GOODS })

--- Hands over what it can, and gives that and what it lacks.
local function deliver(
	self: world.Entity,
	site: world.Entity,
	needs: goods.Goods,
	by: world.Entity?
): (goods.Goods, goods.Goods)
	local held, lacking = goods.split(self, needs)
	if next(held) then
		self:transact({ consume = held })
		site:send(Delivered, { by = by, goods = held })
	end
	return held, lacking
end

survivor.Survivor:on(Supply, function(self, supply)
	local site: world.Entity = supply.site or world.refuse("It is gone")
	local given, lacking = deliver(self, site, site:get(sites.Project).needs, self)
	local own_cart = cart.at_hand(self)
	if own_cart and next(lacking) then
		own_cart:send(Unload, { site = site, needs = lacking })
	elseif not next(given) then
		local text = if next(lacking) then goods.text(lacking) else "only labour"
		world.refuse(`It needs {text}`)
	end
end)

cart.Cart:on(Unload, function(self, unload: { site: world.Entity?, needs: goods.Goods })
	if unload.site and self.owner then
		local given = deliver(self, unload.site, unload.needs, self.owner)
		if not next(given) then
			self.owner:send(hints.Tell, { text = "Your cart has nothing that it needs" })
		end
	end
end)

-- Two who give at once may bring more than is needed, and the second gets the rest back.
sites.Site:on(Delivered, function(self, delivered: Delivered)
	-- Or the time that its crew waited for these goods would count as work.
	local is_open, by = labour.reckon(self), delivered.by
	local needs: goods.Goods = if is_open then self:get(sites.Project).needs else {}
	local taken, spare = goods.divide(delivered.goods, needs)
	if next(taken) then
		local _, still_needed = goods.divide(needs, taken)
		self:get(sites.Project).needs = still_needed
		sites.keep_alive(self)
	end
	if by and next(spare) then
		self:transact({ create = spare, to = by })
	end
	if by and next(taken) then
		by:send(Accepted, { goods = taken })
	end
end)

survivor.Survivor:on(Accepted, function(self, accepted: { goods: goods.Goods })
	hints.show(self, `Gave {goods.text(accepted.goods)}`)
	reputation.earn(self, goods.total(accepted.goods) // ITEMS_A_POINT)
	self:progress("contributed")
end)
