--!strict
-- Puts each new player on the smaller team.

local world = require("@throng")
local match = require("./state")
local teams = require("../teams")

local field = world.field

-- Those who join on one tick would all read the same counts, so the match decides for each in turn.
local Enlist = world.message("Enlist", { soldier = field.entity() })
local Enlisted = world.message("Enlisted", { team = field.enum(teams.NAMES) })
local Discharge = world.message("Discharge", { team = field.enum(teams.NAMES) })

local function count(self: world.Entity, team: string, change: number)
	local sizes = table.clone(self:get(match.Roster).teams)
	-- A match whose sim was lost starts afresh, and is then left by soldiers that it never counted.
	sizes[team] = math.max((sizes[team] or 0) + change, 0)
	self:get(match.Roster).teams = sizes
end

match.Match:on(Enlist, function(self, enlist)
	if enlist.soldier then
		local sizes = self:get(match.Roster).teams
		local team = if (sizes.blue or 0) < (sizes.red or 0) then "blue" else "red"
		count(self, team, 1)
		enlist.soldier:send(Enlisted, { team = team })
	end
end)

match.Match:on(Discharge, function(self, discharge)
	count(self, discharge.team, -1)
end)

return { Enlist = Enlist, Enlisted = Enlisted, Discharge = Discharge }
