--!strict
local world = require("@throng")

world.prefab("Sapling", {}):on(world.message("Grow", {}), function(self)
	-- The sample.
end)
