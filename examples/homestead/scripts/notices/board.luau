--!strict
-- A notice board copies the counters and the leaderboard into a component, for clients to show.

local world = require("@throng")
local beacon = require("../village/beacon")
local build = require("../building/build")
local reputation = require("../standing/reputation")
local survivor = require("../survivor/state")

local field = world.field

export type Request = {
	id: number,
	--- Nil on the village's own, which have no name, and once its poster's account is deleted.
	by: world.Entity?,
	name: string,
	item: string,
	count: number,
	reward: number,
	expires_s: number,
}

local MAX_REQUESTS = 8
local ITEM, COUNT, REWARD = field.text(24), field.int(1, 100), field.int(1, 1000)
local ID = field.int(0, 1_000_000_000)

local Notices = world.component("Notices", {
	beacon_percent = field.int(0, 100),
	built = ID,
	renowned = field.list(field.record({ name = field.text(48), score = ID }), reputation.SHOWN),
})
local Requests = world.component("Requests", {
	open = field.list(
		field.record({
			id = ID,
			by = field.entity(),
			name = field.text(48),
			item = ITEM,
			count = COUNT,
			reward = REWARD,
			expires_s = field.int(0, 10_000_000_000),
		}),
		MAX_REQUESTS
	),
	last_id = ID,
}, { saved = true })

local Board = world.prefab("Board", {
	components = { Notices, Requests },
	collider = { shape = "box", size = world.vec(2.2, 2.3, 0.3) },
	-- Rewards wait here until they are earned.
	inventory = { slots = 200, access = "nobody" },
	look = { model = "models/board.glb" },
})

local Read = world.action("Read", { board = field.entity() }, { targets = { Board } })

survivor.Survivor:on(Read, function(self)
	self:progress("read_board")
end)

local function post(self: world.Entity)
	local renowned = {}
	for _, entry in reputation.Renowned:top() do
		table.insert(renowned, { name = entry.name, score = entry.score })
	end
	local notices = self:get(Notices)
	notices.beacon_percent = math.min(100 * beacon.Supplies:value() // beacon.GOAL, 100)
	notices.built = build.Built:value()
	notices.renowned = renowned
end

Board:on(world.timer("Post", { every_s = 3 }), post)
-- Notices is not saved, so the board comes back into memory blank.
Board:on(world.Loaded, post)

return {
	Board = Board,
	Requests = Requests,
	MAX_REQUESTS = MAX_REQUESTS,
	ID = ID,
	ITEM = ITEM,
	COUNT = COUNT,
	REWARD = REWARD,
}
