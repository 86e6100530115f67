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

local function copy(counts: goods.Goods): goods.Goods
	local plain = {}
	for item, count in counts do
		plain[item] = count
	end
	return plain
end

--- Hands over what it can, and gives what it could not and whether there was anything.
local function deliver(
	self: world.Entity,
	site: world.Entity,
	needs: goods.Goods,
	by: world.Entity?
): (goods.Goods, boolean)
	local held, lacking = goods.split(self, needs)
	if next(held) then
		self:transact({ consume = held })
		site:send(Delivered, { by = by, goods = held })
	end
	return lacking, next(held) ~= nil
end

survivor.Survivor:on(Supply, function(self, supply)
	local site: world.Entity = supply.site or world.refuse("It is gone")
	local needs = copy(site:get(sites.Project).needs)
	local lacking, has_given = deliver(self, site, needs, self)
	local own_cart = cart.at_hand(self)
	if not next(needs) then
		world.refuse("It has its materials, and needs only labour")
	elseif own_cart and next(lacking) then
		own_cart:send(Unload, { site = site, needs = lacking })
	elseif not has_given then
		world.refuse(`It needs {goods.text(needs)}`)
	end
end)

cart.Cart:on(Unload, function(self, unload: { site: world.Entity?, needs: goods.Goods })
	if unload.site then
		deliver(self, unload.site, unload.needs, self.owner)
	end
end)

-- Two who give at once may bring more than is needed, and the second gets the rest back.
sites.Site:on(Delivered, function(self, delivered: Delivered)
	local is_open, by = labour.reckon(self), delivered.by
	local needs = if is_open then copy(self:get(sites.Project).needs) else {}
	local taken: goods.Goods, spare: goods.Goods = {}, {}
	for item, count in delivered.goods do
		local wanted = needs[item] or 0
		taken[item] = if wanted > 0 then math.min(count, wanted) else nil :: any
		needs[item] = if wanted > count then wanted - count else nil :: any
		spare[item] = if count > wanted then count - wanted else nil :: any
	end
	self:get(sites.Project).needs = needs
	sites.keep_alive(self)
	if by and next(spare) then
		self:transact({ create = spare, to = by })
	end
	if by and next(taken) then
		by:send(Accepted, { goods = taken })
	end
end)

survivor.Survivor:on(Accepted, function(self, accepted: { goods: goods.Goods })
	hints.show(self, `Gave {goods.text(accepted.goods)}`)
	reputation.earn(self, math.max(goods.total(accepted.goods) // ITEMS_A_POINT, 1))
	self:progress("contributed")
end)
