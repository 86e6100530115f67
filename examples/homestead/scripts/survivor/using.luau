--!strict
-- Using an item eats it, digs with it, or has the client show its blueprint.

local world = require("@throng")
local body = require("./body")
local dig = require("../building/dig")
local hints = require("./hints")
local plans = require("../building/plans")
local survivor = require("./state")

local Blueprint = world.event("Blueprint", { plan = world.field.enum(plans.NAMES) })

survivor.Survivor:on(world.Used, function(self, used: { item: string, quality: number })
	local plan: string = if used.item == "hoe" then "bed" else used.item
	if plans.by_name[plan] then
		self:tell(Blueprint, { plan = plan })
	elseif used.item == "spade" then
		local problem = dig.attempt(self)
		if problem then
			hints.show(self, problem)
		end
	else
		body.eat(self, used.item, used.quality)
	end
end)
