--!strict
-- Whoever is stuck, even in a pit that another has dug, can call to be fetched to the green.

local world = require("@throng")
local body = require("./body")
local green = require("../village/green")
local hints = require("./hints")
local survivor = require("./state")

-- Slow and seldom, or it would be fast travel for all.
local COMES_S, AGAIN_S = 60, 1800

local CallForHelp = world.action("CallForHelp", {})
local Rescue, Rescued = world.timer("Rescue"), world.cooldown("Rescued")

survivor.Survivor:on(CallForHelp, function(self)
	local wait_s = self:remaining_s(Rescued)
	if wait_s then
		world.refuse(`The watch can come again in {math.ceil(wait_s / 60)} min`)
	elseif self:remaining_s(Rescue) then
		world.refuse("The watch is on its way")
	end
	self:start(Rescue, COMES_S)
	hints.show(self, "The watch will fetch you in a minute")
end)

survivor.Survivor:on(Rescue, function(self)
	if self.lobby or self:remaining_s(body.Bleeding) or self:has(survivor.Hauling) then
		hints.show(self, "The watch could not get you away")
		return
	end
	self.position = green.doorstep()
	self:start(Rescued, AGAIN_S)
	hints.show(self, "The watch brings you to the green")
end)
