--!strict
-- Players start at one place, and walk.

local world = require("@throng")

local Walker = world.prefab("Walker", { body = "avatar", look = { model = "figure" } })

world.on_join(function()
	return Walker:spawn({ at = world.vec(64, 10, 34) })
end)

return {}
