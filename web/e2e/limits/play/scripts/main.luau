--!strict
-- What the tests need in order to meet each limit of play.
local world = require("@throng")
local field = world.field

local Avatar = world.prefab("Avatar", { body = "avatar", bumps = false, inventory = { slots = 8 } })
world.prefab("Mote")

Avatar:on(world.action("Point", { at = field.position() }), function() end)
Avatar:on(world.action("Refuse", { bytes = field.int(0, 999) }), function(_, refuse)
	world.refuse(string.rep("a", refuse.bytes))
end)

local Look = world.action("Look", {}, { result = { count = field.int(0, 99) } })
Avatar:on(Look, function(self)
	return { count = #world.nearby(self.position, 1000) }
end)

local Drop = world.action("Drop", {})
Avatar:on(Drop, function(self)
	self:transact({ drop = { log = 1 } })
end)

local Total = world.counter("Total")
local Sum = world.action("Sum", { by = field.int(-1, 1) }, { result = { total = field.text(20) } })
Avatar:on(Sum, function(_, sum)
	Total:add(sum.by * (2 ^ 53 - 1))
	return { total = string.format("%d", Total:value()) }
end)

local Seen = world.component("Seen", { count = field.int(0, 99) })
local Watchman =
	world.prefab("Watchman", { senses = { sight_degrees = 360 }, components = { Seen } })
Watchman:on(world.timer("Count", { every_s = 1 }), function(self)
	self:get(Seen).count = #self:sees_all()
end)
