--!strict
-- Fast travel, for those who are known: to the green, to home, or to the last lookout passed.

local world = require("@throng")
local body = require("../survivor/body")
local green = require("../village/green")
local lookout = require("../commons/lookout")
local reputation = require("./reputation")
local survivor = require("../survivor/state")

local REST_S = 300

local Travel = world.action("Travel", { to = world.field.enum({ "green", "home", "lookout" }) })
local Travelled = world.cooldown("Travelled")

local function destination(self: world.Entity, to: string): world.Vec
	if to == "home" then
		return if self:has(survivor.Claim)
			then self:get(survivor.Claim).door
			else world.refuse("You have no home yet")
	elseif to == "lookout" then
		return if self:has(lookout.Vantage)
			then self:get(lookout.Vantage).at
			else world.refuse("You know of no lookout")
	end
	return green.doorstep()
end

survivor.Survivor:on(Travel, function(self, travel)
	local wait_s = self:remaining_s(Travelled)
	if reputation.of(self) < reputation.TRAVELLER then
		world.refuse(`It takes {reputation.TRAVELLER} reputation to travel fast`)
	elseif wait_s then
		world.refuse(`You can travel again in {math.ceil(wait_s / 60)} min`)
	elseif self.lobby or self:remaining_s(body.Bleeding) then
		world.refuse("You cannot get away from here")
	elseif self:has(survivor.Hauling) then
		world.refuse("A cart goes by road")
	end
	self.position = destination(self, travel.to)
	self:start(Travelled, REST_S)
end)
