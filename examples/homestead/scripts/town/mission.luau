--!strict
-- The keeper sends a party to Millbrook, whose people come back once the mill turns. How far it has
-- got is which of zones/town/ it has.

local world = require("@throng")
local folk = require("../village/folk")
local hints = require("../survivor/hints")
local manner = require("../manner")
local reputation = require("../standing/reputation")
local survivor = require("../survivor/state")

local field = world.field

local SIGNAL, RUINED, REBUILT = "town/signal", "town/ruined", "town/rebuilt"
local STICKS, CORDS = 6, 2
local POINTS = 20

local Keeper = world.prefab("Keeper", { extends = folk.Villager })
local Miller = world.prefab("Miller", {
	extends = folk.Villager,
	components = { manner.Manner:with({ clip = "wave" }) },
})
world.prefab("Mill", {
	collider = { shape = "cylinder", size = world.vec(5.6, 10, 5.6) },
	look = { model = "models/mill.glb" },
})

local Talk = world.action("Talk", { keeper = field.entity() }, {
	targets = { Keeper },
	range_m = 3,
	key = "E",
	prompt = "Talk",
	durable = true,
})
local Mend = world.action("Mend", { miller = field.entity() }, {
	targets = { Miller },
	range_m = 3,
	key = "E",
	prompt = "Mend the mill",
	durable = true,
})

survivor.Survivor:on(Talk, function(self, talk)
	local deeds = self:get(survivor.Deeds)
	if not talk.keeper then
		world.refuse("Nobody is there")
	elseif not world.is_zone_loaded(REBUILT, self) then
		world.load_zone(SIGNAL, self)
		world.load_zone(RUINED, self)
		hints.show(self, `Follow the light to Millbrook, with {STICKS} sticks and {CORDS} cords`)
	elseif deeds.town then
		hints.show(self, "There will be bread this winter")
	else
		-- Each member is paid, but only once, however many parties it joins.
		deeds.town = true
		self:transact({ create = { spade = 1 } })
		reputation.change(self, POINTS)
		hints.show(self, "Millbrook lives again! Take this spade")
	end
end)

survivor.Survivor:on(Mend, function(self, mend)
	if not (mend.miller and world.is_zone_loaded(RUINED, self)) then
		world.refuse("There is nothing to mend")
	elseif self:count("stick") < STICKS or self:count("cord") < CORDS then
		world.refuse(`New sails take {STICKS} sticks and {CORDS} cords`)
	end
	self:transact({ consume = { stick = STICKS, cord = CORDS } })
	world.swap_zones(RUINED, REBUILT, self)
	world.unload_zone(SIGNAL, self)
	hints.show(self, "Mended. Tell the keeper")
end)
