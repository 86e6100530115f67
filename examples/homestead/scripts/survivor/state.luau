--!strict
-- What a survivor is made of. The other files give it its rules.

local world = require("@throng")
local health = require("../combat/health")
local manner = require("../manner")
local tools = require("./tools")

local field = world.field

local FULL = 100
local OWN: world.ComponentOptions = { saved = true, visible = "owner" }

local Food = world.component(
	"Food",
	{ points = field.int(0, FULL, 70) },
	{ saved = true, visible = "owner", was = "Vigour" }
)
-- Older saves hold `fullness`, from 0 to 1.
Food:migrate(1, { rename = { fullness = "points" } })
Food:migrate(2, {
	convert = {
		points = function(fullness: number): number
			return math.round(fullness * FULL)
		end,
	},
})

local survivor = {
	FULL = FULL,
	Food = Food,
	-- It changes too often to be worth saving.
	Stamina = world.component(
		"Stamina",
		{ points = field.int(0, FULL, FULL) },
		{ visible = "owner" }
	),
	Reputation = world.component("Reputation", { points = field.int(-100, 1_000_000_000) }, OWN),
	Deeds = world.component("Deeds", { town = field.bool(), dressed = field.bool() }, OWN),
	--- Those that follow come and go.
	Claim = world.component("Claim", {
		home = field.entity(),
		level = field.int(1, 3),
		at = field.position(),
		door = field.position(),
	}, OWN),
	Hauling = world.component("Hauling", { cart = field.entity() }, { visible = "owner" }),
}

survivor.Survivor = world.prefab("Survivor", {
	body = "avatar",
	saved = true,
	bumps = false,
	components = {
		Food,
		survivor.Stamina,
		survivor.Reputation,
		survivor.Deeds,
		health.Health,
		manner.Manner,
		tools.Hands,
	},
	inventory = { slots = 24, bulk = 120 },
	look = { model = "figure", label = "Name.text", animation = "Manner.clip", parts = tools.PARTS },
})

return survivor
