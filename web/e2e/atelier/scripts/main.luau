-- Everyone arrives in the middle. Whoever comes near 96, 32 dies, and pondering is slow.

local world = require("@throng")

local field, vec = world.field, world.vec

local Health = world.component("Health", { points = field.int(0, 100, 100) })
local Mood =
	world.component("Mood", { motto = field.text(40), notes = field.list(field.int(0, 9), 4) })
local Stocked = world.message("Stocked", {})
local Avatar = world.prefab("Avatar", {
	body = "avatar",
	components = { Health, Mood },
	inventory = { slots = 12 },
})

world.on_join(function()
	local avatar = Avatar:spawn({ at = world.centre })
	avatar:send(Stocked)
	return avatar
end)

Avatar:on(Stocked, function(self)
	print(`{self.name} has arrived`)
	self:transact({ create = { stick = 2, flint = 2 } })
end)

Avatar:on(world.timer("Tread", { every_s = 0.1 }), function(self)
	if (self.position - vec(96, 0, 32)):length() < 5 then
		self:get(Health).points = 0
	end
end)

Avatar:on(world.action("Ponder", {}), function(self)
	local thoughts = {}
	for count = 1, 30000 do
		thoughts[count] = tostring(count / 7)
	end
	self:get(Mood).motto = thoughts[#thoughts]
end)

Avatar:on(world.action("Stumble", {}), function()
	error("a loose flagstone")
end)
