--!strict
-- Those near a lookout see twice as far, and can travel back to it.

local world = require("@throng")
local kinds = require("./kinds")
local survivor = require("../survivor/state")

local field = world.field

local NEAR_M = 60
local USUAL_VIEW_M, FAR_VIEW_M = 110, 220
local EVERY_S = 4

local Lookout = kinds.by_name.lookout.prefab
local Vantage = world.component(
	"Vantage",
	{ at = field.position() },
	{ saved = true, visible = "owner" }
)
local Overlooked = world.message("Overlooked", { foot = field.position() })
local Dim = world.timer("Dim")

Lookout:on(world.timer("Scan", { every_s = EVERY_S }), function(self)
	local foot = self.position + world.vec(0, 0, 4):turned(self.yaw)
	for _, near in world.nearby(self.position, NEAR_M, { prefab = survivor.Survivor }) do
		near:send(Overlooked, { foot = world.ground(foot.x, foot.z) })
	end
end)

survivor.Survivor:on(Overlooked, function(self, overlooked)
	self.view_m = FAR_VIEW_M
	self:add(Vantage, { at = overlooked.foot })
	self:start(Dim, 2.5 * EVERY_S)
end)

survivor.Survivor:on(Dim, function(self)
	self.view_m = USUAL_VIEW_M
end)

return { Lookout = Lookout, Vantage = Vantage, NEAR_M = NEAR_M }
