--!strict
-- What all work has in common: it takes stamina, and it shows.

local world = require("@throng")
local health = require("../combat/health")
local manner = require("../manner")
local survivor = require("./state")
local tools = require("./tools")

local SWING_S = 0.9

local Lower = world.timer("Lower")

local work = {}

--- For an action's `cost`, which clients predict.
function work.cost(
	points: number
): { component: world.Component<any>, field: string, amount: number? }
	return { component = survivor.Stamina, field = "points", amount = points }
end

function work.swing(self: world.Entity, tool: string?)
	manner.play(self, "swing")
	self:get(tools.Hands).tool = tool or "none"
	self:start(Lower, SWING_S)
end

survivor.Survivor:on(Lower, function(self)
	self:get(tools.Hands).tool = "none"
	if health.is_up(self) then
		manner.play(self, "")
	end
end)

return work
