--!strict
-- The rocket: a projectile that explodes where it strikes.

local world = require("@throng")
local damage = require("./damage")
local soldier = require("../soldier/state")
local tuning = require("../tuning").rocket

local vec = world.vec

local FLIGHT_S = 2.5

local Rocket = world.prefab("Rocket", {
	body = "projectile",
	gravity_scale = 0,
	look = {
		trail = "#ffd9a8",
		parts = { { shape = "ball", size = vec(0.3, 0.3, 0.3), colour = "#ffb347", glow = true } },
	},
})

local Launched = world.event("Launched", {}, { effects = { { kind = "sound", sound = "whoosh" } } })
local Launch = world.action("Launch", {}, {
	key = "F",
	aimed = true,
	cooldown_s = 1.5,
	cost = { component = soldier.Ammo, field = "rockets" },
	shows = Launched,
})
local BurnOut = world.message("BurnOut", {})

soldier.Soldier:on(Launch, function(self, _, shot)
	soldier.engage(self)
	local velocity = shot.direction * tuning.m_per_s
	Rocket:spawn({ at = shot.from, velocity = velocity, owner = self }):send(BurnOut, {}, FLIGHT_S)
	self:emit(Launched)
end)

Rocket:on(world.Struck, function(self, struck)
	-- On the wall itself, the wall would count as cover for everyone.
	self.position = struck.at + struck.normal * 0.2
	damage.detonate(self, tuning, self.owner)
end)

Rocket:on(BurnOut, function(self)
	damage.detonate(self, tuning, self.owner)
end)
