--!strict
-- The villagers' day, their manners, and the pedlar's trade.

local test = require("@throng/test")
local camp = require("./support/camp")
local tales = require("./support/tales")
local wilds = require("./support/wilds")

local WORKERS = { "Gardener", "Hunter", "Smith", "Pedlar" }

local function clip_of(stage: test.Stage, villager: test.Id): string
	return assert(stage:get(villager, "Manner")).clip
end

local function await_clip(stage: test.Stage, prefab: string, clip: string): test.Id
	wilds.await(stage, 20, `the {prefab} plays {clip}`, function()
		local villager = stage:all(prefab)[1]
		return villager and clip_of(stage, villager) == clip
	end)
	return stage:all(prefab)[1]
end

test.case("villagers work in the morning, meet at the well, and sit at home", function(stage)
	local ada = stage:join("Ada")
	local function part(): string
		return assert(ada:get(stage:all("Sundial")[1], "Day")).part
	end
	assert(wilds.apart_m(stage, await_clip(stage, "Hunter", "work"), stage:ground(151.6, 130)) < 2)
	test.equal(part(), "morning")

	stage:restart(200)
	assert(wilds.apart_m(stage, await_clip(stage, "Pedlar", "talk"), stage:ground(120, 152)) < 3.5)
	test.equal(part(), "noon")

	stage:restart(240)
	for _, prefab in WORKERS do
		assert(wilds.apart_m(stage, await_clip(stage, prefab, "sit"), stage:ground(128, 128)) > 22)
	end
	stage:advance(1)
	test.equal(part(), "evening")
end)

test.case("the watchman stops for a speaker, and goes on when it walks off", function(stage)
	local ada = stage:join("Ada")
	local watchman, dialogue = tales.talk(stage, ada, "Watchman")
	test.equal(dialogue.name, "Bram the watchman")
	assert(dialogue.lines[1]:find("wolf"))
	stage:advance(0.5)
	local stood = assert(stage:position(watchman))
	stage:advance(1.5)
	test.near(assert(stage:position(watchman)), stood, 0.1)
	test.near(math.cos(assert(ada:see(watchman)).yaw - (ada.position - stood):yaw()), 1, 0.05)

	stage:move(ada.avatar, stage:ground(128, 120))
	stage:advance(2.5)
	assert(wilds.apart_m(stage, watchman, stood) > 2)
end)

test.case("the pedlar buys and sells again and again, and gives no credit", function(stage)
	local ada = stage:join("Ada")
	camp.give(stage, ada, { pelt = 2 })
	local pedlar = tales.talk(stage, ada, "Pedlar")
	local function deal(step: string): boolean
		return camp.try(
			stage,
			ada,
			"quests.choose",
			{ npc = pedlar, quest = "pedlar", step = step }
		).ok
	end
	assert(deal("sell_pelt") and deal("sell_pelt") and not deal("sell_pelt"))
	assert(not deal("buy_blade") and deal("buy_cloth"))
	test.equal({ stage:count(ada.avatar, "coin"), stage:count(ada.avatar, "cloth") }, { 5, 1 })
end)
