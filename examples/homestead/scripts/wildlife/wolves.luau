--!strict
-- A wolf's mind. It runs a little slower than a survivor, so one who runs at the howl gets away.

local world = require("@throng")
local beasts = require("./beasts")
local deer = require("./deer")
local health = require("../combat/health")
local manner = require("../manner")
local pack = require("./pack")
local places = require("../places")
local prey = require("./prey")
local survivor = require("../survivor/state")

type Facts = pack.Facts & { is_close: boolean, is_deer: boolean, noise: world.Vec? }

local TROT_M_PER_S, RUN_M_PER_S = 3, 5.5
-- Until then the followers keep their places, so that they come at the prey from its sides.
local CLOSE_M = 10
local ROAM_M, HOWL_M, SCATTER_M = 10, 50, 25

local Howled = world.event("Howled", {}, {
	effects = { { kind = "sound", sound = "sounds/howl.wav" } },
})

local Wolf = world.prefab("Wolf", {
	extends = beasts.Predator,
	components = { pack.Rank, pack.Hunt },
	walker = { speed_m_per_s = 1.8 },
	collider = { shape = "cylinder", size = world.vec(1.1, 1.1, 1.1) },
	senses = {
		sight_m = 24,
		sight_degrees = 200,
		hearing_m = 40,
		memory_s = 6,
		notices = { survivor.Survivor, deer.Deer },
	},
	look = {
		model = "models/wolf.glb",
		animation = "Manner.clip",
		bar = "Health.points",
		colour = {
			by = "Rank.name",
			colours = {
				leader = "#8d8890",
				follower = "#ffffff",
				cowed = "#ffffff",
				lone = "#ffffff",
			},
		},
	},
})
pack.organise(Wolf)

local function take_stock(self: world.Entity): Facts
	local facts = pack.facts(self) :: Facts
	local noise, quarry = self:hears("work"), facts.prey
	facts.noise = if noise and prey.is_in_territory(self, noise.at) then noise.at else nil
	facts.is_close = quarry ~= nil and places.apart_m(self.position, quarry.position) < CLOSE_M
	facts.is_deer = quarry ~= nil and quarry:is(deer.Deer)
	return facts
end

local function keep_place(self: world.Entity, facts: Facts)
	local place = math.max(self:get(pack.Hunt).place, 1)
	manner.walk(self, { beside = facts.leader, place = place, speed_m_per_s = RUN_M_PER_S })
end

local function howl(self: world.Entity, facts: Facts)
	self:walk({ face = facts.prey })
	self:get(pack.Hunt).has_howled = true
	manner.play(self, "howl")
	self:emit(Howled)
	self:noise("howl", HOWL_M)
end

local function scatter(self: world.Entity)
	local from = self:sees(survivor.Survivor) or self.position - self.facing
	manner.walk(self, { flee = from, within_m = SCATTER_M, speed_m_per_s = RUN_M_PER_S })
end

Wolf:mind({
	every_s = 0.25,
	facts = take_stock,
	plans = {
		{ when = { is_cowed = true }, steps = { "scatter" } },
		{ when = { prey = true }, steps = { "hunt" } },
		{ when = { is_fed = true }, steps = { "lie_down" } },
		{ when = { leader = true }, steps = { "keep_place" } },
		{ when = { noise = true }, steps = { "investigate" } },
		{ steps = { "roam" } },
	},
	tasks = {
		hunt = {
			plans = {
				{ when = { leader = true, is_close = false }, steps = { "keep_place" } },
				{
					when = { leader = false, has_howled = false, is_deer = false },
					steps = { "howl", "attack" },
				},
				{ steps = { "attack" } },
			},
		},
		attack = { plans = { { steps = { "chase", "bite" } } } },
		howl = { run = howl, sets = { has_howled = true }, seconds = 1.6 },
		chase = function(self: world.Entity, facts: Facts)
			manner.walk(self, { pursue = facts.prey, within_m = 0.8, speed_m_per_s = RUN_M_PER_S })
		end,
		bite = beasts.BITE,
		keep_place = keep_place,
		scatter = scatter,
		lie_down = {
			seconds = 10,
			run = function(self: world.Entity)
				manner.play(self, "lie")
			end,
		},
		investigate = function(self: world.Entity, facts: Facts)
			manner.walk(
				self,
				{ to = facts.noise, within_m = CLOSE_M, speed_m_per_s = TROT_M_PER_S }
			)
		end,
		roam = function(self: world.Entity)
			manner.walk(self, { wander = self.home, within_m = ROAM_M, pause_s = 5 })
		end,
	},
})

Wolf:on(health.Hurt, function(self, hurt: health.Hurt)
	pack.rouse(self, hurt.by)
	beasts.suffer(self, hurt)
end)
Wolf:on(beasts.Felled, pack.feast)

return { Wolf = Wolf }
