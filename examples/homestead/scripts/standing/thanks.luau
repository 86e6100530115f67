--!strict
-- What survivors say of each other. Anyone can thank, and wardens can rebuke.

local world = require("@throng")
local hints = require("../survivor/hints")
local reputation = require("./reputation")
local survivor = require("../survivor/state")

local field = world.field

-- It takes two wardens to have a newcomer shunned.
local THANKS, REBUKE = 5, 15

local Thank = world.action("Thank", { who = field.entity() }, {
	targets = { survivor.Survivor },
	range_m = 4,
	per_second = 1,
	key = "G",
	prompt = "Thank",
})
local Rebuke = world.action("Rebuke", { who = field.entity() }, {
	targets = { survivor.Survivor },
	range_m = 100,
	per_second = 1,
})
local Thanked = world.message("Thanked", { by = field.text(48) })
local Rebuked = world.message("Rebuked", {})
local Glowed = world.event("Glowed", {}, {
	range_m = 30,
	effects = {
		{ kind = "burst", colour = "#ffe07a", size_m = 0.8 },
		{ kind = "sound", sound = "sounds/thanks.wav" },
	},
})

--- Adds someone to one of today's lists, or refuses.
local function note(
	self: world.Entity,
	who: world.Entity,
	list: { world.Entity? },
	most: number,
	done: string
)
	if who == self then
		world.refuse("That is you")
	end
	for _, other in list do
		if other == who then
			world.refuse(`You have {done} them today`)
		end
	end
	if #list >= most then
		world.refuse(`You have {done} {most} today`)
	end
	list[#list + 1] = who
end

survivor.Survivor:on(Thank, function(self, thank)
	local who: world.Entity = thank.who or world.refuse("They have gone")
	-- Or fresh guests could thank one player all day.
	if reputation.of(self) <= 0 and not self:has(survivor.Claim) then
		world.refuse("Your thanks count once you have a home, or a good name")
	end
	note(self, who, reputation.today(self).thanked, reputation.THANKS_A_DAY, "thanked")
	who:send(Thanked, { by = self.name or "" })
	hints.show(self, `You thank {who.name}`)
end)

survivor.Survivor:on(Thanked, function(self, thanked)
	hints.show(self, `{thanked.by} thanks you`)
	reputation.earn(self, THANKS)
	self:emit(Glowed)
end)

survivor.Survivor:on(Rebuke, function(self, rebuke)
	local who: world.Entity = rebuke.who or world.refuse("They have gone")
	if not reputation.is_warden(self) then
		world.refuse(`It takes {reputation.WARDEN} reputation to rebuke`)
	end
	note(self, who, reputation.today(self).rebuked, reputation.REBUKES_A_DAY, "rebuked")
	who:send(Rebuked)
	world.record("rebuke", { at = who.position })
end)

survivor.Survivor:on(Rebuked, function(self)
	reputation.today(self)
	reputation.change(self, -REBUKE)
	hints.show(self, "A warden has rebuked you")
end)
