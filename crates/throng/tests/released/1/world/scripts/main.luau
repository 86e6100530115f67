--!strict
-- `Keep` saves something of every kind, and `Recall` says what has become of it.

local world = require("@throng")
local field, vec = world.field, world.vec

local Diary = world.component("Diary", {
	count = field.int(0, 100),
	share = field.number(0, 1, 0.25),
	is_kept = field.bool(),
	mood = field.enum({ "calm", "glad" }),
	line = field.text(40),
	home = field.position(),
	met = field.entity(),
	scores = field.list(field.int(0, 9), 3),
	prices = field.map(field.text(8), field.int(0, 9), 2),
}, { saved = true })
local Avatar = world.prefab(
	"Avatar",
	{ body = "avatar", saved = true, components = { Diary }, inventory = { slots = 4 } }
)
local Cairn = world.prefab("Cairn", { saved = true })
local Crumble = world.timer("Crumble")
local Note = world.message("Note", { line = field.text(40) })
local Visits, Best = world.counter("Visits"), world.leaderboard("Best")

Cairn:on(world.Spawned, function(self)
	self:start(Crumble, 1e6)
end)
Cairn:on(Crumble, function(self)
	self.name = "old cairn"
end)

-- `Keep` sends a note to whoever was met, which waits in the store for their next visit.
Avatar:on(world.action("Meet", { other = field.entity() }), function(self, meet)
	self:get(Diary).met = meet.other
end)
Avatar:on(Note, function(self, note)
	self:get(Diary).line = note.line
end)
Avatar:on(world.action("Read", {}), function(self)
	world.refuse(`note: {self:get(Diary).line}`)
end)

Avatar:on(world.action("Keep", {}, { durable = true }), function(self)
	local diary = self:get(Diary)
	local met = assert(diary.met)
	if met.present then
		world.refuse("whoever was met must leave first")
	end
	met:send(Note, { line = "Come back" })
	diary.count, diary.share, diary.is_kept, diary.mood = 42, 0.75, true, "glad"
	diary.line, diary.home, diary.scores, diary.prices =
		"Grüße 🌳", vec(1, 2, 3), { 3, 1 }, { stick = 5 }
	self:transact({ create = { stick = 7, axe = 1 } })
	Cairn:spawn({ at = world.ground(-5, 0) })
	world.reshape(vec(12, 0, 0), { radius_m = 6, raise_m = 2 })
	world.record("kept", { value = 42 })
	Visits:add(9)
	Best:set(self, 77)
	world.load_zone("camp")
	world.load_zone("den", self)
	self:progress("found")
	self:progress("stacked", 2)
end)

Avatar:on(world.action("Recall", {}), function(self)
	local diary, cairn = self:get(Diary), world.nearest(self.position, 20, { prefab = Cairn })
	local best = Best:top()[1]
	world.refuse(table.concat({
		`{diary.count} {diary.share} {diary.is_kept} {diary.mood} {diary.line} {diary.home.z}`,
		`{table.concat(diary.scores, "+")} {diary.prices.stick} {self:count("stick")} {self:count(
			"axe"
		)}`,
		`{cairn and cairn.position.x} {world.ground(12, 0).y - world.ground(-12, 0).y}`,
		`{Visits:value()} {best and best.name} {best and best.score}`,
		`{world.is_zone_loaded("camp")} {world.is_zone_loaded("den")}`,
		`{world.is_zone_loaded("den", self)}`,
	}, " "))
end)
