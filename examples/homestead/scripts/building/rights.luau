--!strict
-- Judges whether a survivor may build something on a piece of land.

local world = require("@throng")
local claims = require("./claims")
local kinds = require("../commons/kinds")
local places = require("../places")
local reputation = require("../standing/reputation")
local sites = require("../commons/sites")
local structures = require("./structures")
local survivor = require("../survivor/state")

type Plan = structures.Plan

local COMMONS_APART_M = 100
-- Round a common building, so that all can walk up to it.
local YARD_M = 9

local function to_claim(self: world.Entity, at: world.Vec): string?
	local land = places.common_land(at, claims.PLOT_M)
	if self:has(survivor.Claim) then
		return "You have a plot already"
	elseif land then
		return `This is too near {land}`
	elseif claims.is_anothers(self, at, claims.PLOT_M) then
		return "This is too near another's plot"
	elseif #claims.around(at, claims.PLOT_M + YARD_M, kinds.Commons) > 0 then
		return "This is too near a common building"
	end
	return nil
end

local function to_furnish(self: world.Entity, plan: Plan, at: world.Vec, radius_m: number): string?
	if not self:has(survivor.Claim) then
		return "Pitch a tent first, to claim a plot"
	end
	local level = self:get(survivor.Claim).level
	if not claims.is_own(self, at, radius_m) then
		return "Build it on your own plot"
	elseif level < (plan.level or 1) then
		return `You need a {claims.LEVELS[plan.level or 1].name} for that`
	elseif claims.furniture(self) >= claims.LEVELS[level].room then
		return `A {claims.LEVELS[level].name}'s plot has room for no more`
	end
	return nil
end

local function to_found(self: world.Entity, name: string, at: world.Vec): string?
	local land = places.common_land(at, YARD_M)
	if reputation.of(self) < reputation.FOUNDER and self.role == "player" then
		return `It takes {reputation.FOUNDER} reputation to start a project`
	elseif self:remaining_s(sites.Founded) then
		return "You have started a project within the last hour"
	elseif land then
		return `This is too near {land}`
	elseif #claims.around(at, claims.PLOT_M + YARD_M, claims.Home) > 0 then
		return "This is too near a plot"
	end
	for _, other in claims.around(at, COMMONS_APART_M, kinds.Commons) do
		if other:get(kinds.Purpose).kind == name then
			return `There is a {name} near here already`
		elseif places.apart_m(at, other.position) < 1.5 * YARD_M then
			return "This is too near a common building"
		end
	end
	return nil
end

local rights = {}

function rights.problem(self: world.Entity, name: string, plan: Plan, at: world.Vec): string?
	local radius_m = plan.size:level():length() / 2
	if self.lobby then
		return "Nothing can be built down here"
	elseif plan.ground == "claim" then
		return to_claim(self, at)
	elseif plan.ground == "common" then
		return to_found(self, name, at)
	elseif claims.is_anothers(self, at, radius_m) then
		return "This is another's plot"
	elseif plan.ground == "plot" or (name ~= "cart" and claims.is_own(self, at, 0)) then
		return to_furnish(self, plan, at, if plan.ground == "plot" then radius_m else 0)
	end
	local land = places.common_land(at, 0)
	return if land and name ~= "cart" then `This is too near {land}` else nil
end

return rights
