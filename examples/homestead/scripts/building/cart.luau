--!strict
-- A cart holds five bags' worth, opens only for its owner, and slows the one who pulls it.

local world = require("@throng")
local body = require("../survivor/body")
local reach = require("../combat/reach")
local structures = require("./structures")
local survivor = require("../survivor/state")

local field, vec = world.field, world.vec

local SIZE, BEHIND = vec(1.3, 1, 1.8), vec(0, 0, -1.7)
-- A cart that is parked this near counts as at hand.
local AT_HAND_M = 12

-- It has no collider, so wherever it is left it is in nobody's way.
local Cart = world.prefab("Cart", {
	extends = structures.Structure,
	inventory = { slots = 40, bulk = 600, access = "owner" },
	look = { model = "models/cart.glb" },
})

local Pull = world.action("Pull", { cart = field.entity() }, {
	targets = { Cart },
	range_m = 3,
	per_second = 2,
	key = "R",
	prompt = "Pull",
})
local LetGo = world.action("LetGo", {}, { per_second = 2 })
local Hitch, Unhitch = world.message("Hitch", {}), world.message("Unhitch", {})

local cart = {
	Cart = Cart,
	PLAN = { prefab = Cart, size = SIZE, ground = "anywhere", kit = "cart" } :: structures.Plan,
}

function cart.pulled(self: world.Entity): world.Entity?
	return if self:has(survivor.Hauling) then self:get(survivor.Hauling).cart else nil
end

function cart.at_hand(self: world.Entity): world.Entity?
	for _, near in world.nearby(self.position, AT_HAND_M, { prefab = Cart }) do
		if near.owner == self then
			return near
		end
	end
	return nil
end

function cart.let_go(self: world.Entity)
	local pulled = cart.pulled(self)
	if pulled then
		pulled:send(Unhitch)
	end
	self:remove(survivor.Hauling)
	body.set_pace(self)
end

survivor.Survivor:on(Pull, function(self, pull)
	local wanted = reach.target(self, pull.cart)
	if wanted.owner ~= self then
		world.refuse("That is not yours")
	end
	cart.let_go(self)
	self:add(survivor.Hauling, { cart = wanted })
	body.set_pace(self)
	wanted:send(Hitch)
end)

survivor.Survivor:on(LetGo, cart.let_go)
world.on_leave(cart.let_go)

Cart:on(Hitch, function(self)
	if self.owner then
		self:attach(self.owner, BEHIND)
	end
end)

local function park(self: world.Entity)
	self:detach()
	self.position, self.velocity = world.ground(self.position.x, self.position.z), vec(0, 0, 0)
end

Cart:on(Unhitch, park)

-- After a crash the cart is still hitched, and its owner's hands are empty.
Cart:on(world.timer("Creak", { every_s = 2 }), function(self)
	local puller = self.parent
	if puller and puller.present and cart.pulled(puller) ~= self then
		park(self)
	end
end)

return cart
