--!strict
-- Keys and gates. A key that is found hangs on a ring that the whole instance shares, so none can
-- be carried off, dropped, or kept for the next visit.

local world = require("@throng")
local reach = require("../combat/reach")
local survivor = require("../survivor/state")
local visit = require("./visit")

local field, vec = world.field, world.vec

local METALS = { "copper", "silver", "gold" }
local TINT: world.Paint = {
	by = "Lock.number",
	colours = { ["1"] = "#f08a4b", ["2"] = "#cfe2ff", ["3"] = "#ffd83d" },
}
local SINKING_S = 1.2

local number = field.int(1, #METALS)
local Lock = world.component("Lock", { number = number })
local Keyring = world.component("Keyring", { metals = field.list(field.enum(METALS), #METALS) })

-- The rope that a party comes down by is the one thing that is there from first to last.
local Landing = world.prefab("Landing", { extends = visit.Rope, components = { Keyring } })
local Key = world.prefab("Key", {
	components = { Lock },
	look = { model = "models/key.glb", colour = TINT },
})
local Gate = world.prefab("Gate", {
	components = { Lock },
	collider = { shape = "box", size = vec(3, 4, 0.3) },
	look = { model = "models/gate.glb", colour = TINT, animation = "shut" },
})
local SinkingGate = world.prefab("SinkingGate", {
	components = { Lock },
	look = { model = "models/gate.glb", colour = TINT, animation = "sink" },
})

local Take = world.action("Take", { key = field.entity() }, {
	targets = { Key },
	range_m = 2.5,
	key = "E",
	prompt = "Take",
})
local Unlock = world.action("Unlock", { gate = field.entity() }, {
	targets = { Gate },
	range_m = 3,
	key = "E",
	prompt = "Unlock",
})
local Lift, Turn = world.message("Lift", {}), world.message("Turn", {})
local Hang = world.message("Hang", { number = number })
local Sunk = world.timer("Sunk")
local Clanked = world.event("Clanked", {}, { effects = { { kind = "sound", sound = "thud" } } })

local function landing_of(self: world.Entity): world.Entity
	return world.nearest(self.position, visit.ACROSS_M, { prefab = Landing })
		or world.refuse("This is not the barrow")
end

survivor.Survivor:on(Take, function(self, take)
	reach.target(self, take.key):send(Lift)
end)

Key:on(Lift, function(self)
	landing_of(self):send(Hang, { number = self:get(Lock).number })
	self:despawn()
end)

Landing:on(Hang, function(self, hang)
	local metal, ring = METALS[hang.number], self:get(Keyring)
	ring.metals[#ring.metals + 1] = metal
	for _, explorer in visit.explorers(self) do
		explorer:send(visit.Heard, { text = `You have the {metal} key` })
	end
end)

survivor.Survivor:on(Unlock, function(self, unlock)
	local gate = reach.target(self, unlock.gate)
	local metal = METALS[gate:get(Lock).number]
	for _, found in landing_of(self):get(Keyring).metals do
		if found == metal then
			gate:send(Turn)
			return
		end
	end
	world.refuse(`It needs the {metal} key`)
end)

Gate:on(Turn, function(self)
	for _, explorer in visit.explorers(self) do
		explorer:progress("gate_unlocked")
	end
	local lock = Lock:with({ number = self:get(Lock).number })
	SinkingGate:spawn({ yaw = self.yaw, components = { lock } })
	self:despawn()
end)

SinkingGate:on(world.Spawned, function(self)
	self:emit(Clanked)
	self:start(Sunk, SINKING_S)
end)
SinkingGate:on(Sunk, function(self)
	self:despawn()
end)
