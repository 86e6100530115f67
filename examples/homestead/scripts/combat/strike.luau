--!strict
-- A survivor strikes with the best that is in its bag, and has the spoils of a beast that falls.

local world = require("@throng")
local beasts = require("../wildlife/beasts")
local health = require("./health")
local reach = require("./reach")
local survivor = require("../survivor/state")
local work = require("../survivor/work")

local BARE_POINTS = 20
-- By role, best first.
local WEAPONS = {
	{ role = "weapon", shown = "spear", points = 50 },
	{ role = "chopper", shown = "axe", points = 34 },
}

local Strike = world.action("Strike", { beast = world.field.entity() }, {
	targets = { beasts.Beast },
	range_m = 3,
	cooldown_s = 0.7,
	cost = work.cost(4),
	key = "F",
	repeats = true,
	prompt = "Strike",
})

local function swing(self: world.Entity): number
	for _, weapon in WEAPONS do
		if self:count(weapon.role) > 0 then
			self:transact({ wear = { [weapon.role] = 1 } })
			work.swing(self, weapon.shown)
			return weapon.points
		end
	end
	work.swing(self)
	return BARE_POINTS
end

survivor.Survivor:on(Strike, function(self, strike)
	local beast = reach.target(self, strike.beast)
	beast:send(health.Hurt, { by = self, points = swing(self) })
end)

survivor.Survivor:on(beasts.Felled, function(self, felled)
	local spoils = beasts.KINDS[felled.kind].spoils
	if spoils then
		self:transact({ create = { [spoils] = 1 }, tag = `+1 {spoils}` })
	end
	if felled.kind == "Wolf" then
		self:progress("wolf_felled")
	end
end)
