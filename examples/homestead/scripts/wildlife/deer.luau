--!strict
-- Deer graze as a herd, and all run when one of them sees danger. They outrun anything, but not for
-- long.

local world = require("@throng")
local beasts = require("./beasts")
local health = require("../combat/health")
local places = require("../places")
local survivor = require("../survivor/state")

type Facts = { threat: world.Entity?, is_winded: boolean, noise: world.Noise? }

local WARY_M, WARY_OF_CROUCHING_M, SAFE_M = 14, 2, 30
local BOLT = { m_per_s = 7, seconds = 3 }
local TIRED_M_PER_S = 3.2
local WINDED_S, LIMP = 20, 0.6
local PASTURE_M = 14

local Fright = world.component(
	"Fright",
	{ of = world.field.entity(), is_winded = world.field.bool() },
	{ visible = "nobody" }
)
local Breathe = world.timer("Breathe")

local Deer = world.prefab("Deer", {
	extends = beasts.Beast,
	components = { Fright },
	walker = { speed_m_per_s = 1.4 },
	-- As wide as it is long, or those of a herd would stand in each other.
	collider = { shape = "cylinder", size = world.vec(1.6, 1.5, 1.6) },
	senses = {
		sight_m = WARY_M,
		sight_degrees = 300,
		hearing_m = 25,
		notices = { survivor.Survivor, beasts.Predator },
	},
	look = { model = "models/deer.glb" },
})

local function is_within(self: world.Entity, other: world.Entity?, range_m: number): boolean
	return other ~= nil
		and other.present
		and places.apart_m(self.position, other.position) < range_m
end

local function seen_threat(self: world.Entity): world.Entity?
	for _, other in self:sees_all() do
		local is_crouching = other:is(survivor.Survivor) and other.stance == "crouching"
		if is_within(self, other, if is_crouching then WARY_OF_CROUCHING_M else WARY_M) then
			return other
		end
	end
	return nil
end

--- What the deer that barked is running from, so that the herd goes one way.
local function reported_threat(self: world.Entity): world.Entity?
	local bark = self:hears("bark")
	local barker = bark and bark.source
	return if barker and barker:has(Fright) then barker:get(Fright).of else nil
end

local function look_about(self: world.Entity): Facts
	local fright, seen = self:get(Fright), seen_threat(self)
	if not is_within(self, fright.of, SAFE_M) then
		local threat = seen or reported_threat(self)
		fright.of = if is_within(self, threat, SAFE_M) then threat else nil
	end
	return {
		threat = fright.of,
		is_winded = fright.is_winded,
		noise = self:hears("work") or self:hears("howl"),
	}
end

local function run(self: world.Entity, facts: Facts, speed_m_per_s: number)
	self:walk({ flee = facts.threat, within_m = SAFE_M + 2, speed_m_per_s = speed_m_per_s })
end

local function bolt(self: world.Entity, facts: Facts)
	self:noise("bark", SAFE_M)
	self:get(Fright).is_winded = true
	self:start(Breathe, WINDED_S)
	run(self, facts, BOLT.m_per_s)
end

Deer:mind({
	facts = look_about,
	plans = {
		{ when = { threat = true, is_winded = false }, steps = { "bolt", "run_on" } },
		{ when = { threat = true }, steps = { "run_on" } },
		{ when = { noise = true }, steps = { "shy_away" } },
		{ steps = { "graze" } },
	},
	tasks = {
		bolt = { run = bolt, sets = { is_winded = true }, seconds = BOLT.seconds },
		run_on = function(self: world.Entity, facts: Facts)
			run(self, facts, TIRED_M_PER_S)
		end,
		shy_away = function(self: world.Entity, facts: { noise: world.Noise })
			self:walk({ flee = facts.noise.at, within_m = SAFE_M, speed_m_per_s = TIRED_M_PER_S })
		end,
		graze = function(self: world.Entity)
			self:walk({ flock = self.home, within_m = PASTURE_M, pause_s = 8 })
		end,
	},
})

Deer:on(Breathe, function(self)
	self:get(Fright).is_winded = false
end)

Deer:on(health.Hurt, function(self, hurt: health.Hurt)
	if beasts.suffer(self, hurt) then
		self:get(Fright).of = hurt.by
		self.speed_scale = LIMP
	end
end)

return { Deer = Deer }
