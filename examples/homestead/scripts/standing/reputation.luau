--!strict
-- Reputation comes of thanks and of common work, up to a limit each day, and opens doors.

local world = require("@throng")
local hints = require("../survivor/hints")
local survivor = require("../survivor/state")

local field = world.field

local DAY_S = 86_400
local DAILY_LIMIT = 60
-- A bad name fades by this much a day.
local FORGIVEN = 10
local WORST = -100

local reputation = {
	SHOWN = 5,
	THANKS_A_DAY = 5,
	REBUKES_A_DAY = 3,
	--- At this or below, a survivor may say only set phrases.
	SHUNNED = -20,
	--- What it takes to start a project, to travel fast, and to keep order.
	FOUNDER = 20,
	TRAVELLER = 50,
	WARDEN = 150,
}

local Today = world.component("Today", {
	day = field.int(0, 1_000_000),
	earned = field.int(0, DAILY_LIMIT),
	thanked = field.list(field.entity(), reputation.THANKS_A_DAY),
	rebuked = field.list(field.entity(), reputation.REBUKES_A_DAY),
}, { saved = true, visible = "owner" })

export type Today = {
	day: number,
	earned: number,
	thanked: { world.Entity? },
	rebuked: { world.Entity? },
}

reputation.Renowned = world.leaderboard("Renowned", { size = reputation.SHOWN })
--- To a survivor, who may be away: reputation for something that it did.
reputation.Credit = world.message("Credit", { points = field.int(0, 1000) })

function reputation.of(someone: world.Entity): number
	return someone:get(survivor.Reputation).points
end

function reputation.change(self: world.Entity, by: number)
	local points = math.max(reputation.of(self) + by, WORST)
	self:get(survivor.Reputation).points = points
	reputation.Renowned:set(self, if points > 0 then points else nil)
end

--- What a survivor has done today, begun afresh if the day has turned.
function reputation.today(self: world.Entity): Today
	local day = world.time_s() // DAY_S
	local last = if self:has(Today) then self:get(Today).day else nil
	if last ~= day then
		self:add(Today, { day = day })
		if last and reputation.of(self) < 0 then
			reputation.change(self, math.min(FORGIVEN * (day - last), -reputation.of(self)))
		end
	end
	return self:get(Today)
end

function reputation.earn(self: world.Entity, points: number)
	local today = reputation.today(self)
	local allowed = math.min(points, DAILY_LIMIT - today.earned)
	if allowed > 0 then
		today.earned += allowed
		reputation.change(self, allowed)
	end
	if allowed > 0 and today.earned == DAILY_LIMIT then
		hints.show(self, "You have earned all the reputation that one day can bring")
	end
end

function reputation.is_warden(self: world.Entity): boolean
	return reputation.of(self) >= reputation.WARDEN
		or self.role == "moderator"
		or self.role == "admin"
end

survivor.Survivor:on(reputation.Credit, function(self, credit)
	reputation.earn(self, credit.points)
end)

return reputation
