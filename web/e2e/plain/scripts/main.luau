--!strict
-- Players may teleport, and switch a zone named crowd on and off.

local world = require("@throng")

local field, vec = world.field, world.vec

local Walker = world.prefab("Walker", { body = "avatar", look = { model = "figure" } })
world.prefab("Crate", { collider = { shape = "box", size = vec(0.5, 0.5, 0.5) } })

local Warp = world.action("Warp", { x = field.int(0, 100000), z = field.int(0, 100000) })
local Crowd = world.action("Crowd", { on = field.bool() })

world.on_join(function()
	return Walker:spawn({ at = world.spawn_point() })
end)

Walker:on(Warp, function(self, to)
	self.position = world.ground(to.x, to.z)
end)

Walker:on(Crowd, function(_, crowd)
	if crowd.on then
		world.load_zone("crowd")
	else
		world.unload_zone("crowd")
	end
end)

return {}
