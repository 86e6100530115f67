--!strict
-- An owner could wall a visitor in, so a visitor can always step off a plot.

local world = require("@throng")
local claims = require("./claims")
local health = require("../combat/health")
local survivor = require("../survivor/state")

local OUTSIDE_M = claims.PLOT_M + 1

local StepOut = world.action("StepOut", {}, { cooldown_s = 2 })

survivor.Survivor:on(StepOut, function(self)
	health.must_be_up(self)
	local home = claims.around(self.position, claims.PLOT_M, claims.Home)[1]
	if not home or home.owner == self then
		world.refuse("You are not on another's plot")
	end
	local bearing = (self.position - home.position):yaw()
	local at = home.position + world.vec(0, 0, OUTSIDE_M):turned(bearing)
	self.position = world.ground(at.x, at.z)
end)
