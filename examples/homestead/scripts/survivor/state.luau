--!strict
-- What a survivor is made of. The other files give it its rules.

local world = require("@throng")
local health = require("../combat/health")
local manner = require("../manner")

local field = world.field

local MAX_VIGOUR = 100

local Vigour = world.component(
	"Vigour",
	{ points = field.int(0, MAX_VIGOUR) },
	{ saved = true, visible = "owner" }
)
-- Older saves hold `fullness`, from 0 to 1.
Vigour:migrate(1, { rename = { fullness = "points" } })
Vigour:migrate(2, {
	convert = {
		points = function(fullness: number): number
			return math.round(fullness * MAX_VIGOUR)
		end,
	},
})

local Renown = world.component(
	"Renown",
	{ points = field.int(0, 1_000_000_000) },
	{ saved = true, visible = "owner" }
)

local Deeds = world.component("Deeds", { mill = field.bool() }, { saved = true, visible = "owner" })

local Survivor = world.prefab("Survivor", {
	body = "avatar",
	saved = true,
	bumps = false,
	components = { Vigour, Renown, Deeds, health.Health, manner.Manner },
	inventory = { slots = 24, bulk = 120 },
	look = { model = "figure", label = "Name.text", animation = "Manner.clip" },
})

return {
	Survivor = Survivor,
	Vigour = Vigour,
	Renown = Renown,
	Deeds = Deeds,
	MAX_VIGOUR = MAX_VIGOUR,
}
