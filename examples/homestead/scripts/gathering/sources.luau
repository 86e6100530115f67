--!strict
-- A source gives until it is spent, and grows back by a timer that runs while the server is off.
-- One that is whole and alone turns back into an object of the land, which costs nothing.

local world = require("@throng")
local green = require("../village/green")
local kinds = require("./kinds")
local survivor = require("../survivor/state")

local field = world.field

local SMALL_RANGE_M = 70
-- Well beyond the 4 m at which an object is touched, or it would turn to and fro.
local ALONE_M = 12
local REWILD_S = 5

-- Apart from Stock so that clients hear only of the change that they can see.
local Taken = world.component(
	"Taken",
	{ times = field.int(0, 100) },
	{ saved = true, visible = "nobody" }
)
local Stock = world.component("Stock", { spent = field.bool() }, { saved = true })
--- A zone gives this to what must stay where it is put.
local Fixture = world.component(
	"Fixture",
	{ is_fixed = field.bool() },
	{ saved = true, visible = "nobody" }
)
local Growth = world.component(
	"Growth",
	{ clip = field.enum({ "whole", "spent" }) },
	{ saved = true }
)
local Source =
	world.prefab("Source", { saved = true, components = { Stock, Taken, Growth, Fixture } })

local Harvest = world.message("Harvest", { by = field.entity() })
local Yield = world.message("Yield", { kind = field.text(24) })
local Uproot = world.message("Uproot", {})
local Regrow, Rewild = world.timer("Regrow"), world.timer("Rewild")

-- Of two who reach for the last of it on one tick, the second message finds it spent.
Source:on(Harvest, function(self, harvest: { by: world.Entity? })
	local kind, stock, taken = kinds.by_prefab[self.prefab.name], self:get(Stock), self:get(Taken)
	if stock.spent or not harvest.by then
		return
	end
	taken.times += 1
	harvest.by:send(Yield, { kind = self.prefab.name })
	self:stop(Rewild)
	self:start(Regrow, kind.regrow_s)
	if taken.times >= kind.stock then
		stock.spent = true
		self:get(Growth).clip = "spent"
		-- Otherwise players would be prompted to gather bare grass.
		self.visible = if kind.vanishes then "nobody" else "everyone"
	end
end)

local function await_solitude(self: world.Entity)
	if not self:get(Fixture).is_fixed and not green.is_in_village(self.position) then
		self:start(Rewild, REWILD_S)
	end
end

Source:on(world.Spawned, await_solitude)

Source:on(Regrow, function(self)
	self:add(Stock)
	self:add(Taken)
	self:add(Growth)
	self.visible = "everyone"
	await_solitude(self)
end)

Source:on(Rewild, function(self)
	if world.nearest(self.position, ALONE_M, { prefab = survivor.Survivor }) then
		self:start(Rewild, REWILD_S)
		return
	end
	world.add_object(self.prefab.name:lower(), self.position, self.yaw)
	self:despawn()
end)

Source:on(Uproot, function(self)
	self:despawn()
end)

local prefabs: { [string]: world.Prefab } = {}
for name, kind in kinds.by_prefab do
	prefabs[name] = world.prefab(name, {
		extends = Source,
		body = if kind.collider then "static" else "kinematic",
		collider = kind.collider,
		range_m = if kind.collider then nil else SMALL_RANGE_M,
		look = { model = `models/{name:lower()}.glb`, animation = "Growth.clip" },
	})
end

return {
	Source = Source,
	Stock = Stock,
	Harvest = Harvest,
	Yield = Yield,
	Uproot = Uproot,
	prefabs = prefabs,
}
