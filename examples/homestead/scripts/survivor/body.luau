--!strict
-- Food runs down, and stamina and health come back while there is any.

local world = require("@throng")
local health = require("../combat/health")
local hints = require("./hints")
local reputation = require("../standing/reputation")
local survivor = require("./state")

local FULL = survivor.FULL
local FOODS: { [string]: number } =
	{ berries = 4, mushroom = 4, carrot = 10, bread = 30, stew = 35, roast = 40, pie = 50 }
local ORDINARY_QUALITY = 50
local HUNGRY = 15
-- Each of these is in points a breath.
local FED = { stamina = 10, health = 4 }
local STARVED = { stamina = 3, health = -1 }
-- Hunger alone makes nobody faint.
local STARVED_HEALTH = 20
local HAULING_SPEED = 0.75

local Ate = world.event("Ate", {}, { effects = { { kind = "sound", sound = "sounds/eat.wav" } } })

--- While it runs, wounds do not heal.
local body = { Bleeding = world.cooldown("Bleeding") }

function body.set_pace(self: world.Entity)
	local speed = if self:has(survivor.Hauling) then HAULING_SPEED else 1
	self.speed_scale = if health.is_up(self) then speed else 0
end

function body.refresh(self: world.Entity)
	self:get(survivor.Stamina).points = FULL
end

function body.eat(self: world.Entity, food: string, quality: number)
	local points, own =
		math.ceil((FOODS[food] or 0) * quality / ORDINARY_QUALITY), self:get(survivor.Food)
	own.points = math.min(own.points + points, FULL)
	if health.is_up(self) then
		health.regain(self, points)
	end
	self:tell(Ate)
	self:progress("ate")
end

survivor.Survivor:on(world.timer("Breath", { every_s = 2 }), function(self)
	local rates = if self:get(survivor.Food).points > 0 then FED else STARVED
	local stamina, points = self:get(survivor.Stamina), self:get(health.Health).points
	if stamina.points < FULL then
		stamina.points = math.min(stamina.points + rates.stamina, FULL)
	end
	local is_healing = points > 0 and points < health.FULL and not self:remaining_s(body.Bleeding)
	if if rates.health > 0 then is_healing else points > STARVED_HEALTH then
		health.regain(self, rates.health)
	end
end)

survivor.Survivor:on(world.timer("Digest", { every_s = 15 }), function(self)
	local food = self:get(survivor.Food)
	food.points = math.max(food.points - 1, 0)
	if food.points == HUNGRY then
		hints.show(self, "You are hungry")
	end
	reputation.today(self)
end)

return body
