--!strict
-- A pack's order. Its leader chooses the prey, and the rest read that from it. Once the leader has
-- fallen they scatter, and each then hunts for itself.

local world = require("@throng")
local prey = require("./prey")

local field = world.field

local PLACES = 4
local FED_S, GRUDGE_S, COWED_S = 90, 20, 6

local Rank =
	world.component("Rank", { name = field.enum({ "follower", "leader", "cowed", "lone" }) })
local Hunt = world.component("Hunt", {
	prey = field.entity(),
	--- Who last struck one of the pack.
	foe = field.entity(),
	has_howled = field.bool(),
	is_fed = field.bool(),
	--- A follower's place beside its leader, or the last that a leader gave out.
	place = field.int(0, PLACES),
}, { visible = "nobody" })

local Enlist = world.message("Enlist", { wolf = field.entity() })
local Placed = world.message("Placed", { place = field.int(1, PLACES) })
local Rouse = world.message("Rouse", { foe = field.entity() })
local Feast = world.message("Feast", {})
local Hunger, Forget, Rally = world.timer("Hunger"), world.timer("Forget"), world.timer("Rally")

export type Facts = {
	leader: world.Entity?,
	prey: world.Entity?,
	has_howled: boolean,
	is_fed: boolean,
	is_cowed: boolean,
}

local pack = { Rank = Rank, Hunt = Hunt }

function pack.rouse(self: world.Entity, foe: world.Entity?)
	local chief = self.leader or self
	chief:send(Rouse, { foe = foe })
end

function pack.feast(self: world.Entity)
	local chief = self.leader or self
	chief:send(Feast)
end

local function decide(self: world.Entity)
	local hunt = self:get(Hunt)
	local foe = hunt.foe
	if foe and prey.is_in_range(self, foe) then
		hunt.prey = foe
	else
		hunt.prey = if hunt.is_fed then nil else prey.choose(self, hunt.prey)
	end
	hunt.has_howled = hunt.has_howled and hunt.prey ~= nil
end

--- What a wolf knows by being in its pack.
function pack.facts(self: world.Entity): Facts
	local rank = self:get(Rank)
	if rank.name == "follower" and not self.leader then
		rank.name = "cowed"
		self:start(Rally, COWED_S)
	end
	local leader = if self.leader and self.leader:has(Hunt) then self.leader else nil
	if not leader then
		decide(self)
	end
	local chief: world.Entity = leader or self
	local hunt = chief:get(Hunt)
	return {
		leader = leader,
		prey = if hunt.prey and hunt.prey.present then hunt.prey else nil,
		has_howled = hunt.has_howled,
		is_fed = hunt.is_fed,
		is_cowed = rank.name == "cowed",
	}
end

--- Gives a prefab the handlers that keep a pack in order.
function pack.organise(Wolf: world.Prefab)
	Wolf:on(world.Spawned, function(self)
		if self.leader then
			self.leader:send(Enlist, { wolf = self })
		else
			self:get(Rank).name = "leader"
		end
	end)
	Wolf:on(Enlist, function(self, enlist: { wolf: world.Entity? })
		local hunt = self:get(Hunt)
		hunt.place = hunt.place % PLACES + 1
		if enlist.wolf then
			enlist.wolf:send(Placed, { place = hunt.place })
		end
	end)
	Wolf:on(Placed, function(self, placed)
		self:get(Hunt).place = placed.place
	end)
	Wolf:on(Rouse, function(self, rouse)
		self:get(Hunt).foe = rouse.foe
		self:start(Forget, GRUDGE_S)
	end)
	Wolf:on(Forget, function(self)
		self:get(Hunt).foe = nil
	end)
	Wolf:on(Feast, function(self)
		self:get(Hunt).is_fed = true
		self:start(Hunger, FED_S)
	end)
	Wolf:on(Hunger, function(self)
		self:get(Hunt).is_fed = false
	end)
	Wolf:on(Rally, function(self)
		self:get(Rank).name = "lone"
	end)
end

return pack
