--!strict
-- Vigour comes of food and rest, and each point is one more of something gathered. What
-- gives vigour heals as much.

local world = require("@throng")
local health = require("../combat/health")
local hints = require("./hints")
local survivor = require("./state")

local FOODS: { [string]: number } = { berries = 2, mushroom = 2, stew = 20, pie = 50 }
local ORDINARY_QUALITY = 50

local vigour = {}

function vigour.gain(self: world.Entity, points: number)
	local own = self:get(survivor.Vigour)
	own.points = math.min(own.points + points, survivor.MAX_VIGOUR)
	if health.is_up(self) then
		health.regain(self, points)
	end
	hints.show(self, `Vigour {own.points}`)
end

function vigour.eat(self: world.Entity, food: string, quality: number)
	vigour.gain(self, math.ceil((FOODS[food] or 0) * quality / ORDINARY_QUALITY))
end

--- Takes a point, and says whether there was one.
function vigour.spend(self: world.Entity): boolean
	local own = self:get(survivor.Vigour)
	if own.points == 0 then
		return false
	end
	own.points -= 1
	return true
end

return vigour
