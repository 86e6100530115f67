--!strict
-- Putting structures up, and what they are for.

local test = require("@throng/test")
local camp = require("./support/camp")

local function near(player: test.Player, prefab: string): { any }
	return player:nearby(10, { prefab = prefab })
end

test.case("using a workbench builds it, and it outlasts a restart", function(stage)
	local ada = camp.join(stage, "Ada")
	camp.give(stage, ada, { workbench = 1 })
	camp.use(stage, ada, "workbench")
	local at = near(ada, "Workbench")[1].position

	stage:restart(60)
	stage:advance(1)
	test.near(ada.position, camp.spot(stage, 0, 0), 0.1)
	test.near(near(ada, "Workbench")[1].position, at, 0.1)
	test.equal(stage:count(ada.avatar, "workbench"), 0)
	test.equal(stage:count(ada.avatar, "berries"), 3)
	test.equal(camp.points(stage, ada, "Renown"), 10)
end)

test.case("a player cannot build without the item", function(stage)
	local ada = camp.join(stage, "Ada")
	test.equal(camp.try(stage, ada, "Build", { item = "shelter" }).detail, "Craft a shelter first")
end)

test.case("a builder needs no item, and earns no renown", function(stage)
	local ada = camp.join(stage, "Ada")
	stage:set_role(ada, "builder")
	camp.act(stage, ada, "Build", { item = "shelter" })
	test.equal(#near(ada, "Shelter"), 1)
	test.equal(camp.points(stage, ada, "Renown"), 0)
end)

test.case(
	"nothing is built on a structure, a plant or a wall, and the item is kept",
	function(stage)
		local ada = camp.join(stage, "Ada")
		camp.give(stage, ada, { campfire = 2 })
		camp.act(stage, ada, "Build", { item = "campfire" })
		camp.use(stage, ada, "campfire")
		test.equal(camp.last_hint(stage, ada), "Something is in the way")

		camp.stand(stage, ada, 5, 0)
		stage:spawn("Flax", camp.spot(stage, 5, 2))
		assert(not camp.try(stage, ada, "Build", { item = "campfire" }).ok)

		-- Inside zones/ruins/croft.toml, facing its side wall.
		stage:move(ada.avatar, stage:ground(128 + 1.5, 48))
		ada:steer({ yaw = math.pi / 2 })
		stage:advance(0.6)
		assert(not camp.try(stage, ada, "Build", { item = "campfire" }).ok)
		test.equal(stage:count(ada.avatar, "campfire"), 1)
	end
)

test.case("of two who build on one spot at once, one is paid back", function(stage)
	local ada, ben = camp.join(stage, "Ada"), camp.join(stage, "Ben", 0.5, 0)
	camp.give(stage, ada, { campfire = 1 })
	camp.give(stage, ben, { campfire = 1 })
	ada:act("Build", { item = "campfire" })
	ben:act("Build", { item = "campfire" })
	stage:advance(1)
	test.equal(#near(ada, "Campfire"), 1)
	test.equal(stage:count(ada.avatar, "campfire") + stage:count(ben.avatar, "campfire"), 1)
end)

test.case("a strongbox keeps its owner's things, and opens for nobody else", function(stage)
	local ada, ben = camp.join(stage, "Ada"), camp.join(stage, "Ben", 2, 0)
	camp.give(stage, ada, { strongbox = 1 })
	camp.act(stage, ada, "Build", { item = "strongbox" })
	local box = near(ada, "Strongbox")[1].id
	camp.act(stage, ada, "items.open", { container = box })
	camp.act(stage, ada, "items.put", { stack = camp.stack(ada, "fibre").id, count = 4 })

	stage:restart()
	stage:advance(1)
	assert(not camp.try(stage, ben, "items.open", { container = box }).ok)
	camp.act(stage, ada, "items.open", { container = box })
	test.equal(ada:view("container").stacks[1].count, 4)
end)

test.case("a shelter rests a survivor once in ten minutes, even one who rejoins", function(stage)
	local ada = camp.join(stage, "Ada")
	local shelter = stage:spawn("Shelter", camp.spot(stage, 3, 0))
	camp.act(stage, ada, "Rest", { shelter = shelter })
	stage:leave(ada)
	stage:rejoin(ada)
	stage:advance(1)
	test.equal(camp.try(stage, ada, "Rest", { shelter = shelter }).reason, "rules")

	stage:restart(600)
	stage:advance(1)
	camp.act(stage, ada, "Rest", { shelter = shelter })
	test.equal(camp.points(stage, ada, "Vigour"), 60)
end)
