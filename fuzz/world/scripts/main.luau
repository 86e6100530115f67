--!strict
-- Every kind of field, in a component, an action and an event, so that each is sent and saved.
local world = require("@throng")
local field, vec = world.field, world.vec

local function every_kind()
	return {
		count = field.int(-5, 1000),
		share = field.number(0, 1, 0.01),
		flag = field.bool(),
		mood = field.enum({ "calm", "cross", "glad" }),
		note = field.text(16, "hello"),
		push = field.vector(10, 0.1),
		rows = field.list(field.record({ at = field.position(), by = field.entity() }), 3),
		weights = field.map(field.text(4), field.int(0, 9), 3),
	}
end

local Sample = world.component("Sample", every_kind(), { saved = true })
local Told = world.event("Told", every_kind(), { reliable = true })
local Flashed = world.event("Flashed", {})
local Tell = world.action("Tell", every_kind(), { result = { count = field.int(0, 9) } })
local Drop = world.action("Drop", {}, { aimed = true, range_m = 10 })
local Rot = world.timer("Rot")

local Avatar = world.prefab("Avatar", {
	saved = true,
	body = "avatar",
	components = { Sample },
	inventory = { slots = 4 },
})
local Crumb = world.prefab("Crumb", { saved = true, components = { Sample } })

Avatar:on(Tell, function(self, told)
	local sample = self:get(Sample)
	sample.rows = { { at = self.position, by = self } }
	sample.weights = { salt = 3 }
	self:emit(Told, told)
	self:emit(Flashed)
	return { count = #told.rows }
end)
Avatar:on(Drop, function(self)
	Crumb:spawn({ at = self.position + vec(1, 0, 0), owner = self })
	self:transact({ create = { stick = 3 } })
end)
Crumb:on(world.Spawned, function(self)
	self:start(Rot, 60)
end)
Crumb:on(Rot, function(self)
	self:despawn()
end)
