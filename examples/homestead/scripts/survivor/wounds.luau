--!strict
-- A wounded survivor heals once it is left alone. One that faints wakes on the green, with its bag
-- but no vigour.

local world = require("@throng")
local green = require("../village/green")
local health = require("../combat/health")
local hints = require("./hints")
local manner = require("../manner")
local survivor = require("./state")

local HEALS_AFTER_S, POINTS_A_SECOND = 8, 2
local FAINT_S = 3
local WAKES_WITH = 50
local FROM_BEACON_M = 8

local Heal, Wake = world.timer("Heal"), world.timer("Wake")

local function faint(self: world.Entity)
	self.speed = 0
	self:get(survivor.Vigour).points = 0
	manner.play(self, "fallen")
	hints.show(self, "All goes dark")
	self:stop(Heal)
	self:start(Wake, FAINT_S)
end

survivor.Survivor:on(health.Hurt, function(self, hurt: health.Hurt)
	if not health.is_up(self) then
		return
	elseif health.lose(self, hurt.points) then
		faint(self)
	else
		self:start(Heal, HEALS_AFTER_S)
	end
end)

survivor.Survivor:on(Heal, function(self)
	health.regain(self, POINTS_A_SECOND)
	if self:get(health.Health).points < health.FULL then
		self:start(Heal, 1)
	end
end)

survivor.Survivor:on(Wake, function(self)
	if self.instance then
		-- The timer goes along to the open world, and ends the faint there.
		self:perform("lobby.leave", {}, "You are carried out")
		self:start(Wake, 1)
		return
	end
	self.position, self.yaw, self.speed = green.ground(0, -FROM_BEACON_M), 0, 1
	self:get(health.Health).points = WAKES_WITH
	manner.play(self, "")
	hints.show(self, "You wake on the green")
	self:start(Heal, 1)
end)
