--!strict
-- The barrow's rats go for whoever they see, in company or not.

local world = require("@throng")
local beasts = require("../wildlife/beasts")
local health = require("../combat/health")
local manner = require("../manner")

local RUN_M_PER_S = 4.2

local Rat = world.prefab("Rat", {
	extends = beasts.Beast,
	walker = { speed_m_per_s = 1.2 },
	collider = { shape = "cylinder", size = world.vec(0.6, 0.7, 0.6) },
	senses = { sight_m = 9, sight_degrees = 220 },
	look = { model = "models/rat.glb", animation = "Manner.clip", bar = "Health.points" },
})

Rat:mind({
	facts = function(self: world.Entity)
		local seen = self:sees()
		return { prey = if seen and health.is_up(seen) then seen else nil }
	end,
	plans = { { when = { prey = true }, steps = { "chase", "bite" } }, { steps = { "scurry" } } },
	tasks = {
		chase = function(self: world.Entity, facts: { prey: world.Entity })
			manner.walk(self, { pursue = facts.prey, within_m = 0.6, speed_m_per_s = RUN_M_PER_S })
		end,
		bite = beasts.BITE,
		scurry = function(self: world.Entity)
			manner.walk(self, { wander = self.home, within_m = 4, pause_s = 3 })
		end,
	},
})
