--!strict
-- The yard, and a rule of its own for the runners that Rust declares.

local world = require("@throng")
local Runner: world.Prefab, Role: world.Component<{ it: boolean }> =
	world.find("Runner"), world.find("Role")

for pillar = 1, 12 do
	local at = world.centre + world.vec(0, -2, 16):turned(pillar / 12 * 2 * math.pi)
	world.scenery({ shape = "cylinder", at = at, size = world.vec(2, 6, 2), surface = "brick" })
end

Runner:watch(Role, "it", function(self, is_it)
	self.speed_scale = if is_it then 1.25 else 1
end)
