--!strict
-- The way into the barrow and out again. Each party gets an instance, and the halls are loaded only
-- there.

local world = require("@throng")
local cart = require("../building/cart")
local hints = require("../survivor/hints")
local places = require("../places")
local reach = require("../combat/reach")
local survivor = require("../survivor/state")

local field, vec = world.field, world.vec

local LOBBY = "Barrow"
-- From any cell of the halls to any other.
local ACROSS_M = 100

world.lobby(LOBBY, { listed = false })

local Portal = world.prefab("Portal", {
	collider = { shape = "box", size = vec(2.2, 2.6, 0.4) },
	look = { model = "models/portal.glb" },
})
local Rope = world.prefab("Rope", { look = { model = "models/rope.glb" } })

local Descend = world.action("Descend", { portal = field.entity() }, {
	targets = { Portal },
	range_m = 3.5,
	cooldown_s = 2,
	key = "E",
	prompt = "Enter",
})
local Climb = world.action("Climb", { rope = field.entity() }, {
	targets = { Rope },
	range_m = 2,
	cooldown_s = 2,
	key = "E",
	prompt = "Climb out",
})

survivor.Survivor:on(Descend, function(self, descend)
	reach.target(self, descend.portal)
	self:perform("lobby.open", { lobby = LOBBY }, "You go down into the dark")
end)

survivor.Survivor:on(Climb, function(self, climb)
	reach.target(self, climb.rope)
	self:perform("lobby.leave", {}, "You climb towards the light")
end)

survivor.Survivor:on(world.Arrived, function(self)
	if self.lobby == LOBBY then
		world.load_zone(places.HALLS_ZONE)
		self.position, self.yaw = places.HALLS, 0
		self:progress("barrow_entered")
		hints.show(self, "Each gate has a key of its colour")
	end
end)

local Heard = world.message("Heard", { text = field.text(80) })
local Jingled = world.event("Jingled", {}, { effects = { { kind = "sound", sound = "chime" } } })

survivor.Survivor:on(Heard, function(self, heard)
	hints.show(self, heard.text)
	self:tell(Jingled)
end)

survivor.Survivor:on(world.Leaving, cart.let_go)

local visit = { Rope = Rope, Heard = Heard, ACROSS_M = ACROSS_M }

--- All who are in the same halls as one of their gates, keys or chests.
function visit.explorers(fixture: world.Entity): { world.Entity }
	return world.nearby(fixture.position, ACROSS_M, { prefab = survivor.Survivor })
end

return visit
