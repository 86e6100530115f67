--!strict
-- A capture point: a trigger that leans towards the team with more soldiers in it.

local world = require("@throng")
local post = require("./post")
local record = require("../soldier/record")
local soldier = require("../soldier/state")
local teams = require("../teams")
local tuning = require("../tuning").point

local field, vec = world.field, world.vec

local COUNT_EVERY_S = 0.5
local WIDTH_M = 2 * tuning.radius_m
local AREA: world.Collider = { shape = "cylinder", size = vec(WIDTH_M, 4, WIDTH_M) }

local Site = world.component("Site", {
	letter = field.text(1),
	first_owner = field.enum(teams.OR_NONE),
	radius_m = field.number(0, 50, 0.5, tuning.radius_m),
})

local Control = world.component("Control", {
	owner = field.enum(teams.OR_NONE),
	-- From -100, wholly blue, to 100, wholly red.
	lean = field.int(-100, 100),
	threatened = field.bool(),
})

local OWNER = teams.paint("Control.owner")

local Point = world.prefab("Point", {
	extends = post.Post,
	body = "trigger",
	collider = AREA,
	global = true,
	visible = "everyone",
	components = { Site, Control },
	look = {
		parts = {
			{ shape = "ring", size = vec(WIDTH_M, 0.08, WIDTH_M), colour = OWNER, glow = true },
			{ shape = "cylinder", size = vec(0.14, 9, 0.14), colour = "#e9e4d8" },
			{ shape = "ball", size = vec(0.4, 0.4, 0.4), at = vec(0, 9, 0), colour = "#e0ac3a" },
			{ shape = "box", size = vec(2.6, 1.6, 0.06), at = vec(1.35, 7.2, 0), colour = OWNER },
		},
	},
})

local Reset = world.message("Reset", {})
local Count = world.timer("Count")
local Captured = world.event("Captured", { team = field.enum(teams.NAMES) })

local function soldiers_in(self: world.Entity, team: string): { world.Entity }
	return world.overlapping(AREA, self.position, 0, { prefab = soldier.Soldier, team = team })
end

local function reset(self: world.Entity)
	local owner = self:get(Site).first_owner
	local lean = if owner == "red" then 100 elseif owner == "blue" then -100 else 0
	self:add(Control, { owner = owner, lean = lean })
end

Point:on(world.Spawned, reset)
Point:on(Reset, reset)

-- The timer runs only while someone is inside, so an empty point costs nothing.
Point:on(world.Entered, function(self)
	if not self:remaining_s(Count) then
		self:start(Count, COUNT_EVERY_S)
	end
end)

Point:on(Count, function(self)
	local control = self:get(Control)
	local red, blue = #soldiers_in(self, "red"), #soldiers_in(self, "blue")
	local lead = math.clamp(red - blue, -tuning.most_helpers, tuning.most_helpers)
	local step = math.ceil(100 * COUNT_EVERY_S / tuning.capture_s)
	control.lean = math.clamp(control.lean + lead * step, -100, 100)

	local leans_to = if control.lean > 0 then "red" elseif control.lean < 0 then "blue" else "none"
	if control.owner ~= leans_to then
		control.owner = if math.abs(control.lean) == 100 then leans_to else "none"
	end
	control.threatened = (red > 0 and control.owner ~= "red")
		or (blue > 0 and control.owner ~= "blue")

	if red + blue > 0 then
		self:start(Count, COUNT_EVERY_S)
	end
end)

Point:watch(Control, "owner", function(self, owner)
	local captors = if owner == "none" then {} else soldiers_in(self, owner)
	for _, captor in captors do
		captor:send(record.Reward, { deed = "capture", subject = self:get(Site).letter })
	end
	if #captors > 0 then
		self:emit(Captured, { team = owner })
	end
end)

return { Point = Point, Site = Site, Control = Control, Reset = Reset }
