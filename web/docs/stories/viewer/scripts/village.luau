--!strict
local world = require("@throng")

local Avatar = world.find("Avatar")
local Board = world.prefab("Board", { collider = { shape = "box", size = world.vec(1, 2, 0.2) } })
world.prefab("Cabin", { collider = { shape = "box", size = world.vec(3, 2, 3) } })

Board:place({ at = world.centre + world.vec(0, 0, 2) })
world.on_join(function()
	return Avatar:spawn({ at = world.centre })
end)
Avatar:on(world.action("SignUp", {}), function()
	world.refuse("The list is full")
end)
