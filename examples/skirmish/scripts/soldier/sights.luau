--!strict
-- Aiming down the sights trades speed for a longer view.

local world = require("@throng")
local soldier = require("./state")
local tuning = require("../tuning")

local Aim = world.input("Aim", { key = "Mouse2" })

local function hold(self: world.Entity, is_aiming: boolean)
	local grip = if is_aiming then tuning.sights else tuning.hip
	self.speed_scale, self.view_m = grip.speed, grip.view_m
	self:get(soldier.Life).pose = if is_aiming then "aim" else "ready"
end

soldier.Soldier:on(Aim, function(self, aim)
	if soldier.is_alive(self) then
		hold(self, aim.down)
	end
end)

return { Aim = Aim, hold = hold }
