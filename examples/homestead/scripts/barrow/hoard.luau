--!strict
-- The chest behind the last gate. All who are in the barrow have a share, and a rope comes down.

local world = require("@throng")
local reach = require("../combat/reach")
local survivor = require("../survivor/state")
local visit = require("./visit")

local vec = world.vec

-- Within the chest's own cell, so never in a wall.
local TO_ROPE = vec(1.1, 0, 1.1)

local function chest(name: string, clip: string): world.Prefab
	return world.prefab(name, {
		collider = { shape = "box", size = vec(1.4, 0.9, 0.9) },
		look = { model = "models/hoard.glb", animation = clip },
	})
end

local Hoard, OpenHoard = chest("Hoard", "shut"), chest("OpenHoard", "open")

local Plunder = world.action("Plunder", { hoard = world.field.entity() }, {
	targets = { Hoard },
	range_m = 3,
	key = "E",
	prompt = "Open",
})
local Prise, Share = world.message("Prise", {}), world.message("Share", {})

survivor.Survivor:on(Plunder, function(self, plunder)
	reach.target(self, plunder.hoard):send(Prise)
end)

-- Of two who open it on one tick, the second message finds it gone.
Hoard:on(Prise, function(self)
	for _, explorer in visit.explorers(self) do
		explorer:send(Share)
	end
	OpenHoard:spawn({ yaw = self.yaw })
	visit.Rope:spawn({ at = self.position + TO_ROPE })
	self:despawn()
end)

survivor.Survivor:on(Share, function(self)
	self:transact({ loot = "hoard", tag = "Your share is in your bag" })
	self:progress("hoard_opened")
end)
