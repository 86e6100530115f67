--!strict
-- Those who live here. The viewer picks their clips by how they move, unless a script names one.

local world = require("@throng")
local green = require("./green")

local ROUND_M, PACE_M_PER_S = 21.5, 1.8
local TURN_EVERY_S = 2

local Manner = world.component("Manner", { clip = world.field.text(8) })
local Villager = world.prefab("Villager", {
	components = { Manner },
	look = { model = "models/survivor.glb", animation = "Manner.clip" },
})

local Watchman = world.prefab("Watchman", { extends = Villager })
Watchman:on(world.timer("Patrol", { every_s = TURN_EVERY_S }), function(self)
	local bearing = (self.position - world.centre):yaw()
	local ahead = green.ground(bearing + PACE_M_PER_S * TURN_EVERY_S / ROUND_M, ROUND_M)
	local way = (ahead - self.position):level():unit()
	self.velocity, self.yaw = way * PACE_M_PER_S, way:yaw()
end)

return { Villager = Villager, Manner = Manner }
