--!strict
-- A shift at a site goes on while its worker is away. The site reckons by the clock, so it does
-- while nobody is near and while the server is off, too.

local world = require("@throng")
local goods = require("../goods")
local hints = require("../survivor/hints")
local reputation = require("../standing/reputation")
local sites = require("./sites")
local survivor = require("../survivor/state")
local work = require("../survivor/work")

local field = world.field

type Shift = { worker: world.Entity?, ends_s: number, unpaid_s: number }

local SHIFT_S = 1800
local MAX_WORKERS = 20
local SECONDS_A_POINT = 60

local seconds = field.int(0, 10_000_000_000)
local Crew = world.component("Crew", {
	shifts = field.list(
		field.record({ worker = field.entity(), ends_s = seconds, unpaid_s = seconds }),
		MAX_WORKERS
	),
	reckoned_s = seconds,
}, { saved = true, visible = "nobody" })
--- The site that a survivor works at. One shift at a time.
local Job = world.component("Job", { site = field.entity() }, { saved = true, visible = "owner" })

local Work = world.action("Work", { site = field.entity() }, {
	targets = { sites.Site },
	per_second = 1,
	cost = work.cost(20),
	durable = true,
})
local SignOn = world.message("SignOn", { worker = field.entity() })
local SignOff = world.message("SignOff", { worker = field.entity() })
local Dismissed = world.message("Dismissed", { site = field.entity() })

local labour = {}

local function pay(shift: Shift, points: number)
	if shift.worker and points > 0 then
		shift.worker:send(reputation.Credit, { points = points })
	end
	shift.unpaid_s = 0
end

local function toil(self: world.Entity, now_s: number)
	local project, crew = self:get(sites.Project), self:get(Crew)
	-- No worker is paid for more than its share of what was left.
	local share_s = math.ceil(project.labour_s / math.max(#crew.shifts, 1))
	for _, shift in crew.shifts do
		local worked_s = math.max(math.min(shift.ends_s, now_s) - crew.reckoned_s, 0)
		project.labour_s = math.max(project.labour_s - worked_s, 0)
		shift.unpaid_s += math.min(worked_s, share_s)
	end
end

--- Counts the work done since the last time, and says whether the site is still one.
function labour.reckon(self: world.Entity, leaver: world.Entity?): boolean
	if not self:has(Crew) then
		self:add(Crew)
	end
	local project, crew, now_s = self:get(sites.Project), self:get(Crew), world.time_s() // 1
	local is_supplied = goods.total(project.needs) == 0
	if is_supplied then
		toil(self, now_s)
	end

	local is_phase_done = is_supplied and project.labour_s == 0
	local is_finished = is_phase_done and sites.advance(self)
	local staying = {}
	for _, shift in crew.shifts do
		local stays = not is_finished and shift.ends_s > now_s and shift.worker ~= leaver
		if is_phase_done then
			pay(shift, math.ceil(shift.unpaid_s / SECONDS_A_POINT))
		elseif not stays then
			-- Rounded down, or signing on again and again would pay better than working.
			pay(shift, shift.unpaid_s // SECONDS_A_POINT)
		end
		if stays then
			table.insert(staying, shift)
		elseif shift.worker and shift.worker ~= leaver then
			shift.worker:send(Dismissed, { site = self })
		end
	end
	crew.shifts, crew.reckoned_s, project.workers = staying, now_s, #staying
	return not is_finished
end

survivor.Survivor:on(Work, function(self, wanted)
	local site: world.Entity = wanted.site or world.refuse("It is gone")
	local last = if self:has(Job) then self:get(Job).site else nil
	if last ~= site and site:get(sites.Project).workers >= MAX_WORKERS then
		world.refuse("There are hands enough here")
	elseif last and last ~= site then
		last:send(SignOff, { worker = self })
	end
	self:add(Job, { site = site })
	site:send(SignOn, { worker = self })
	work.swing(self, "hammer")
	hints.show(self, `You work here for {SHIFT_S // 60} min, wherever you go`)
	self:progress("contributed")
end)

survivor.Survivor:on(Dismissed, function(self, dismissed)
	local site = if self:has(Job) then self:get(Job).site else nil
	if site == nil or site == dismissed.site then
		self:remove(Job)
	end
end)

sites.Site:on(SignOn, function(self, signed: { worker: world.Entity? })
	local worker = signed.worker
	if labour.reckon(self, worker) and worker and #self:get(Crew).shifts < MAX_WORKERS then
		local crew = self:get(Crew)
		crew.shifts[#crew.shifts + 1] =
			{ worker = worker, ends_s = crew.reckoned_s + SHIFT_S, unpaid_s = 0 }
		self:get(sites.Project).workers = #crew.shifts
	elseif worker then
		worker:send(Dismissed, { site = self })
	end
end)

sites.Site:on(SignOff, function(self, signed)
	labour.reckon(self, signed.worker)
end)

sites.Site:on(world.timer("Toil", { every_s = 1 }), function(self)
	if self:get(sites.Project).workers > 0 then
		labour.reckon(self)
	end
end)

-- Its crew may have ended a phase while nobody was there to see it.
sites.Site:on(sites.Abandon, function(self)
	if labour.reckon(self) and not self:remaining_s(sites.Abandon) then
		self:despawn()
	end
end)

return labour
