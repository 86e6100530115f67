--!strict
-- The crossings benchmark: every avatar counts its presses, and writes numbered notes to another.

local world = require("@throng")
local field = world.field

local Tally = world.component("Tally", {
	presses = field.int(0, 1e9),
	sent = field.int(0, 1e9),
	heard = field.int(0, 1e9),
	misplaced = field.int(0, 1e9),
}, { visible = "nobody" })
local Runner = world.prefab("Runner", { body = "avatar", bumps = false, components = { Tally } })
local Note = world.message("Note", { n = field.int(0, 1e9) })
local Write = world.action(
	"Write",
	{ to = field.entity() },
	{ per_second = 60, range_m = 100, result = { n = field.int(0, 1e9) } }
)

Runner:on(world.input("Tap"), function(self)
	self:get(Tally).presses += 1
end)

Runner:on(Write, function(self, write)
	local tally = self:get(Tally)
	tally.sent += 1
	write.to:send(Note, { n = tally.sent })
	return { n = tally.sent }
end)

Runner:on(Note, function(self, note)
	local tally = self:get(Tally)
	tally.heard += 1
	tally.misplaced += if note.n == tally.heard then 0 else 1
end)
