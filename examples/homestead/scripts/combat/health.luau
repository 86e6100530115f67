--!strict
-- What survivors and beasts have in common: health, and the message that takes some away.

local world = require("@throng")

local field = world.field

local FULL = 100

local Health = world.component("Health", { points = field.int(0, FULL, FULL) }, { saved = true })
local Wounded = world.event("Wounded", {}, {
	range_m = 40,
	effects = {
		{ kind = "burst", colour = "#d8365b", size_m = 0.5 },
		{ kind = "sound", sound = "thud" },
	},
})

export type Hurt = { by: world.Entity?, points: number }

local health = {
	FULL = FULL,
	Health = Health,
	Hurt = world.message("Hurt", { by = field.entity(), points = field.int(0, FULL) }),
}

--- Takes points away, and says whether they were the last.
function health.lose(self: world.Entity, points: number): boolean
	local own = self:get(Health)
	own.points = math.max(own.points - points, 0)
	self:emit(Wounded)
	return own.points == 0
end

function health.regain(self: world.Entity, points: number)
	local own = self:get(Health)
	own.points = math.min(own.points + points, FULL)
end

--- Whether it is within a handler's reach, and on its feet.
function health.is_up(entity: world.Entity): boolean
	return entity:has(Health) and entity:get(Health).points > 0
end

function health.must_be_up(self: world.Entity)
	if not health.is_up(self) then
		world.refuse("You have fainted")
	end
end

return health
