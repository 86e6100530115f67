--!strict
-- The first quest, in its own order and in another.

local test = require("@throng/test")
local camp = require("./support/camp")
local tales = require("./support/tales")

local function is_at(stage: test.Stage, player: test.Player, ...: string)
	stage:advance(0.4)
	test.equal(tales.objectives(player, "settling"), { ... })
end

local function gather(stage: test.Stage, player: test.Player, prefab: string, times: number)
	local source = camp.nearest(player, prefab)
	local at = assert(stage:position(source))
	stage:move(player.avatar, stage:ground(at.x, at.z - 1.5))
	for _ = 1, times do
		camp.act(stage, player, "Gather", { source = source })
	end
end

local function sow(stage: test.Stage, player: test.Player, at: test.Vec)
	camp.act(stage, player, "Build", { plan = "bed", at = at, yaw = 0 })
	stage:move(player.avatar, stage:ground(at.x, at.z - 1.6))
	camp.act(stage, player, "Tend", { bed = camp.nearest(player, "Bed") })
end

test.case("the first quest leads from bare hands to a shack and a crop", function(stage)
	local ada = stage:join("Ada")
	stage:advance(1.5)
	camp.holds(stage, ada, { berries = 3, fibre = 4 })
	is_at(stage, ada, "gather")
	gather(stage, ada, "Flax", 1)
	gather(stage, ada, "Branches", 2)
	gather(stage, ada, "Stones", 2)
	is_at(stage, ada, "eat", "axe")
	camp.use(stage, ada, "berries")
	camp.craft(stage, ada, "cord")
	camp.craft(stage, ada, "axe")
	stage:advance(1)
	is_at(stage, ada, "board")
	camp.act(stage, ada, "Read", { board = camp.visit(stage, ada, "Board") })
	is_at(stage, ada, "give")
	camp.act(stage, ada, "Give", { beacon = camp.visit(stage, ada, "Tower") })
	is_at(stage, ada, "claim")

	camp.give(stage, ada, { stick = 4, thatch = 1, cord = 1 })
	camp.craft(stage, ada, "tent")
	gather(stage, ada, "Oak", 1)
	stage:move(ada.avatar, stage:ground(128, 71))
	camp.act(stage, ada, "Build", { plan = "tent", at = stage:ground(128, 76), yaw = 0 })
	is_at(stage, ada, "shack")
	-- Cloth would do as a cover or as a binding.
	camp.give(stage, ada, { log = 5, cloth = 2, cord = 2 })
	camp.act(stage, ada, "Upgrade", { home = camp.nearest(ada, "Tent") })
	is_at(stage, ada, "sow")
	sow(stage, ada, stage:ground(131, 72))
	tales.answer(stage, ada, "Smith", "settling", "report")
	is_at(stage, ada)
	camp.holds(stage, ada, { coin = 10 })
	assert(camp.points(stage, ada, "Reputation") >= 10)
end)

test.case("one who does it all backwards, and loses the hoe, still finishes it", function(stage)
	local ada = camp.join(stage, "Ada", 0, -4)
	local tent = camp.build(stage, ada, "Tent", 0, 0)
	camp.give(stage, ada, { log = 6, thatch = 2, cord = 2, hoe = 1, wheat_seed = 1, axe = 1 })
	camp.act(stage, ada, "Upgrade", { home = tent })
	sow(stage, ada, camp.spot(stage, 5, 0))
	camp.use(stage, ada, "berries")

	local beacon = camp.visit(stage, ada, "Tower")
	gather(stage, ada, "Flax", 5)
	camp.use(stage, ada, "berries")
	camp.skip(stage, 300)
	camp.act(stage, ada, "Read", { board = camp.visit(stage, ada, "Board") })
	camp.visit(stage, ada, "Tower")
	camp.act(stage, ada, "Give", { beacon = beacon })
	is_at(stage, ada, "sow")

	for _ = 1, 2 do
		camp.act(stage, ada, "items.drop", { stack = camp.stack(ada, "hoe").id, count = 1 })
	end
	camp.stand(stage, ada, 5, -1.6)
	for _ = 1, 2 do
		camp.act(stage, ada, "Tend", { bed = camp.nearest(ada, "Bed") })
	end
	is_at(stage, ada, "report")
end)
