--!strict
-- Players arrive 2 m from a stump, which E chops. A notice board is 2 m beyond the stump.

local world = require("@throng")

local Tally =
	world.component("Tally", { chops = world.field.int(0, 999), waves = world.field.int(0, 999) })
local Avatar = world.prefab("Avatar", { body = "avatar", components = { Tally } })
local Stump = world.prefab("Stump", {
	look = {
		parts = { { shape = "cylinder", size = world.vec(0.6, 0.4, 0.6), colour = "#7a5a3a" } },
	},
})
local Board = world.prefab("Board", {
	look = { parts = { { shape = "box", size = world.vec(1.6, 1.6, 0.1), colour = "#7a5a3a" } } },
})

Stump:place({ at = world.centre + world.vec(0, 0, 2) })
Board:place({ at = world.centre + world.vec(0, 0, 4) })

world.on_join(function()
	return Avatar:spawn({ at = world.centre })
end)

local Chop = world.action("Chop", { stump = world.field.entity() }, {
	key = "E",
	prompt = "Chop",
	targets = { Stump },
	range_m = 6,
	repeats = true,
})
Avatar:on(Chop, function(self)
	self:get(Tally).chops += 1
end)

Avatar:on(world.action("Wave", {}, { key = "G" }), function(self)
	self:get(Tally).waves += 1
end)
