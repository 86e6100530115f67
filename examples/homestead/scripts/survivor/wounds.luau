--!strict
-- A survivor who faints wakes at home, or on the green, without what it carried.

local world = require("@throng")
local belongings = require("./belongings")
local body = require("./body")
local cart = require("../building/cart")
local green = require("../village/green")
local health = require("../combat/health")
local hints = require("./hints")
local manner = require("../manner")
local survivor = require("./state")

local HEALS_AFTER_S = 8
local FAINT_S = 3
local WAKES_WITH = { health = 50, food = 25 }

local Wake = world.timer("Wake")

survivor.Survivor:on(health.Hurt, function(self, hurt: health.Hurt)
	if not health.is_up(self) then
		return
	end
	self:start(body.Bleeding, HEALS_AFTER_S)
	if health.lose(self, hurt.points) then
		cart.let_go(self)
		body.set_pace(self)
		manner.play(self, "fallen")
		hints.show(self, "All goes dark")
		self:start(Wake, FAINT_S)
	end
end)

survivor.Survivor:on(Wake, function(self)
	if self.lobby then
		-- The timer goes along to the open world, and ends the faint there.
		self:perform("lobby.leave", {}, "You are carried out")
		self:start(Wake, 1)
		return
	end
	belongings.leave_behind(self)
	local has_home = self:has(survivor.Claim)
	self.position = if has_home then self:get(survivor.Claim).door else green.doorstep()
	self:get(health.Health).points = WAKES_WITH.health
	local food = self:get(survivor.Food)
	food.points = math.max(food.points, WAKES_WITH.food)
	self:stop(body.Bleeding)
	body.set_pace(self)
	manner.play(self, "")
	hints.show(self, if has_home then "You wake at home" else "You wake on the green")
end)
