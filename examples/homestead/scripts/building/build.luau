--!strict
-- Places a blueprint. The preview asks the very question that building does. Builders need no kit.

local world = require("@throng")
local claims = require("./claims")
local goods = require("../goods")
local health = require("../combat/health")
local hints = require("../survivor/hints")
local kinds = require("../commons/kinds")
local plans = require("./plans")
local rights = require("./rights")
local site = require("./site")
local sites = require("../commons/sites")
local structures = require("./structures")
local survivor = require("../survivor/state")
local work = require("../survivor/work")

local field = world.field

type Wanted = { plan: string, at: world.Vec, yaw: number }

local RANGE_M = 10
-- By then a neighbour on another sim can be seen too.
local SETTLES_S = 0.25
local BURNS_S = 600
-- What a plot clears stays cleared, so a tent that moved on and on could strip the land.
local STAYS_S = 300

local plan_field = field.enum(plans.NAMES)
local WANTED = { plan = plan_field, at = field.position(), yaw = field.number(-7, 7, 0.01) }

local Stake = world.action("Stake", WANTED, { range_m = RANGE_M, per_second = 6 })
local Build = world.action("Build", WANTED, { range_m = RANGE_M, per_second = 2, durable = true })
local Settle = world.message("Settle", { plan = plan_field, is_passing = field.bool() })
local Evicted = world.message("Evicted", { plan = plan_field })
local Busy, Settling = world.cooldown("Busy"), world.cooldown("Settling")
local BurnOut = world.timer("BurnOut")

local build = {
	Built = world.counter("Built"),
	Raised = world.event("Raised", {}, {
		range_m = 40,
		effects = {
			{ kind = "burst", colour = "#e3c28c", size_m = 1.2 },
			{ kind = "sound", sound = "sounds/hammer.wav" },
		},
	}),
}

--- One change at a time, so that each is judged with the last one settled and in sight.
function build.begin(self: world.Entity)
	health.must_be_up(self)
	if self:remaining_s(Busy) then
		world.refuse("One thing at a time")
	end
	self:start(Busy, 2 * SETTLES_S)
end

local function approved(self: world.Entity, wanted: Wanted): site.Footprint
	local plan = plans.by_name[wanted.plan]
	local footprint =
		{ at = world.ground(wanted.at.x, wanted.at.z), size = plan.size, yaw = wanted.yaw }
	local lacked = if self.role == "player" then plan.kit or plan.tool else nil
	if lacked and self:count(lacked) == 0 then
		world.refuse(`Craft a {goods.label(lacked)} first`)
	end
	local problem = rights.problem(self, wanted.plan, plan, footprint.at)
		or site.problem(self, footprint)
	local wait_s = plan.ground == "claim" and self:remaining_s(Settling)
	if wait_s and not problem then
		problem = `You can pitch a tent again in {math.ceil(wait_s / 60)} min`
	end
	return if problem then world.refuse(problem) else footprint
end

survivor.Survivor:on(Stake, function(self, wanted: Wanted)
	health.must_be_up(self)
	approved(self, wanted)
end)

survivor.Survivor:on(Build, function(self, wanted: Wanted)
	build.begin(self)
	local plan, footprint = plans.by_name[wanted.plan], approved(self, wanted)
	local kit = if self.role == "player" then plan.kit else nil
	if kit then
		self:transact({ consume = { [kit] = 1 } })
	elseif plan.tool and self.role == "player" then
		self:transact({ wear = { [plan.tool] = 1 } })
	end
	-- Or one cart, built and taken down again and again, could strip the land.
	if plan.ground ~= "anywhere" then
		site.clear(footprint)
	end
	local property = structures.Property:with({ owner = self, name = self.name, kit = kit })
	local structure = plan.prefab:spawn({
		at = footprint.at,
		yaw = footprint.yaw,
		owner = self,
		components = { property },
	})
	local is_passing = wanted.plan == "campfire" and not claims.is_own(self, footprint.at, 0)
	structure:send(Settle, { plan = wanted.plan, is_passing = is_passing }, SETTLES_S)
	work.swing(self, plan.tool or "hammer")
	if plan.ground == "claim" then
		claims.record(self, structure, 1, footprint.at, footprint.yaw)
		self:progress("claimed")
		self:start(Settling, STAYS_S)
	elseif plan.ground == "common" then
		self:start(sites.Founded, sites.FOUNDED_S)
	end
end)

local function rivals(self: world.Entity, plan: structures.Plan): { world.Entity }
	if plan.ground == "claim" then
		return claims.around(self.position, 2 * claims.PLOT_M, claims.Home)
	end
	local shape: world.Collider = { shape = "box", size = plan.size }
	local prefab = if plan.ground == "common" then kinds.Commons else structures.Structure
	return world.overlapping(shape, self.position, self.yaw, { prefab = prefab })
end

-- Two that are built at once each found the ground clear, so one gives way and is paid back.
local function settle(self: world.Entity, settled: { plan: string, is_passing: boolean })
	local plan, kit, owner =
		plans.by_name[settled.plan], self:get(structures.Property).kit, self.owner
	for _, other in rivals(self, plan) do
		if other.id < self.id then
			if owner and kit ~= "" then
				self:transact({ create = { [kit] = 1 }, to = owner })
			end
			if owner then
				owner:send(Evicted, { plan = settled.plan })
			end
			self:despawn()
			return
		end
	end
	build.Built:add(1)
	self:emit(build.Raised)
	if settled.is_passing then
		self:start(BurnOut, BURNS_S)
	end
end

structures.Structure:on(Settle, settle)
kinds.Commons:on(Settle, settle)

survivor.Survivor:on(Evicted, function(self, evicted)
	self:stop(Settling)
	local ground = plans.by_name[evicted.plan].ground
	if ground == "claim" then
		self:remove(survivor.Claim)
	elseif ground == "common" then
		self:stop(sites.Founded)
	end
	hints.show(self, "Someone else built there first")
end)

structures.kits.campfire.prefab:on(BurnOut, function(self)
	self:despawn()
end)

return build
