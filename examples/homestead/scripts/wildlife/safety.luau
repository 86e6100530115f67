--!strict
-- What keeps wolves and thieves away from a survivor.

local world = require("@throng")
local claims = require("../building/claims")
local health = require("../combat/health")
local lookout = require("../commons/lookout")
local places = require("../places")
local structures = require("../building/structures")
local survivor = require("../survivor/state")

local FROM_BEACON_M = 70
local COMPANY_M, FIRELIGHT_M = 8, 8

local safety = {}

function safety.is_wild(at: world.Vec): boolean
	return places.apart_m(at, world.centre) > FROM_BEACON_M
end

local function is_near(at: world.Vec, radius_m: number, prefab: world.Prefab): boolean
	return world.nearest(at, radius_m, { prefab = prefab }) ~= nil
end

--- By company, a fire, a home or a lookout.
function safety.is_protected(person: world.Entity): boolean
	local at = person.position
	for _, other in world.nearby(at, COMPANY_M, { prefab = survivor.Survivor }) do
		if other ~= person and health.is_up(other) then
			return true
		end
	end
	return is_near(at, FIRELIGHT_M, structures.kits.campfire.prefab)
		or is_near(at, claims.PLOT_M, claims.Home)
		or is_near(at, lookout.NEAR_M, lookout.Lookout)
end

return safety
