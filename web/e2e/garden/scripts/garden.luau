--!strict
-- A gardener changes the ground ahead, and can leap far away.

local world = require("@throng")

local vec = world.vec

local Gardener = world.prefab("Gardener", { body = "avatar" })
world.prefab("Post", {
	body = "static",
	saved = true,
	collider = { shape = "box", size = vec(1, 1, 1) },
	look = { parts = { { shape = "box", size = vec(4, 4, 1), colour = "#ff00ff" } } },
})

local Paint = world.action("Paint", {})
local Dig = world.action("Dig", {})
local Plant = world.action("Plant", {})
local Leap = world.action("Leap", {})

world.on_join(function()
	return Gardener:spawn({ at = world.centre, yaw = 0 })
end)

Gardener:on(Paint, function(self)
	world.paint(self.position + vec(-9, 0, 6), { radius_m = 8, texture = "clay" })
end)

Gardener:on(Dig, function(self)
	world.reshape(self.position + vec(10, 0, 8), { radius_m = 9, level_m = 2 })
end)

Gardener:on(Plant, function(self)
	world.add_object("post", self.position + vec(0, 0, 16))
end)

Gardener:on(Leap, function(self)
	self.position += vec(8192, 0, 0)
end)

return {}
