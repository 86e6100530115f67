--!strict
-- Plots, homes and blueprints, and what neighbours cannot do to them.

local test = require("@throng/test")
local camp = require("./support/camp")

type Player = test.Player
type Stage = test.Stage

--- Ada, who stands south of her tent on the first spot.
local function settler(stage: Stage): (Player, test.Id)
	local ada = camp.join(stage, "Ada", 0, -4)
	return ada, camp.build(stage, ada, "Tent", 0, 0)
end

local function count_near(player: Player, prefab: string): number
	return #player:nearby(30, { prefab = prefab })
end

test.case("a tent becomes a shack and a cabin, and keeps its paint", function(stage)
	local ada, tent = settler(stage)
	local red = { structure = tent, colour = "red" }
	camp.refused(stage, ada, "Paint", red, "Craft some paint first")
	camp.refused(stage, ada, "Upgrade", { home = tent }, "2 binding, 2 cover, 6 timber more")
	camp.give(stage, ada, { paint = 1, log = 12, thatch = 4, cord = 4, kiln = 1 })
	camp.act(stage, ada, "Paint", red)
	local kiln = camp.plan(stage, "kiln", 6, -3)
	camp.refused(stage, ada, "Build", kiln, "You need a shack")

	-- Asking twice at once pays once.
	stage:advance(1)
	assert(ada:act("Upgrade", { home = tent }))
	assert(not camp.try(stage, ada, "Upgrade", { home = tent }).ok)
	camp.holds(stage, ada, { log = 6, paint = 0 })
	camp.act(stage, ada, "Build", kiln)
	camp.give(stage, ada, { plank = 20, beam = 2, brick = 12, nails = 10 })
	camp.act(stage, ada, "Upgrade", { home = camp.nearest(ada, "Shack") })

	camp.skip(stage, 60)
	local cabin = camp.nearest(ada, "Cabin")
	test.equal(
		{ count_near(ada, "Tent"), count_near(ada, "Shack"), count_near(ada, "Kiln") },
		{ 0, 0, 1 }
	)
	test.equal(ada:get(cabin, "Coat"), { colour = "red" })
	camp.refused(stage, ada, "Upgrade", { home = cabin }, "as fine as a home can be")

	camp.set_points(stage, ada, "Health", 30)
	camp.act(stage, ada, "Rest", { home = cabin })
	test.equal(camp.points(stage, ada, "Health"), 100)
	stage:leave(ada)
	stage:rejoin(ada)
	stage:advance(1)
	camp.refused(stage, ada, "Rest", { home = cabin }, "You can rest again in")
end)

test.case("preview and build agree on kit, claim, overlap, slope and range", function(stage)
	local ada = camp.join(stage, "Ada", 0, -4)
	local function refused(wanted: test.Values, why: string)
		camp.refused(stage, ada, "Stake", wanted, why)
		camp.refused(stage, ada, "Build", wanted, why)
	end
	local tent = camp.plan(stage, "tent", 0, 0)
	refused(tent, "Craft a tent first")
	camp.give(stage, ada, { tent = 2, workbench = 1, campfire = 1 })
	refused(camp.plan(stage, "workbench", 0, 0), "Pitch a tent first")
	refused(camp.plan(stage, "tent", 0, -4), "You are in the way")
	refused(camp.plan(stage, "tent", 0, 9), "range")
	camp.act(stage, ada, "Stake", tent)
	test.equal(count_near(ada, "Tent"), 0)

	camp.act(stage, ada, "Build", tent)
	refused(camp.plan(stage, "tent", 6, -4), "You have a plot already")
	refused(camp.plan(stage, "workbench", 1, 0), "Something is in the way")
	refused(camp.plan(stage, "workbench", 0, -10), "Build it on your own plot")
	stage:spawn("Oak", camp.spot(stage, 5, -4))
	refused(camp.plan(stage, "workbench", 5, -4), "Fell or break")
	camp.act(stage, ada, "Dismantle", { structure = camp.nearest(ada, "Tent") })

	camp.stand(stage, ada, -19, 0)
	camp.set_points(stage, ada, "Reputation", 20)
	refused(camp.plan(stage, "market", -24, 0), "too steep")
	stage:move(ada.avatar, stage:ground(128, 120))
	refused({ plan = "tent", at = stage:ground(131, 116), yaw = 0 }, "too near the village")
	refused({ plan = "campfire", at = stage:ground(131, 116), yaw = 0 }, "too near the village")
	-- Inside zones/ruins/croft.toml, across its side wall.
	stage:move(ada.avatar, stage:ground(128, 48))
	stage:advance(0.6)
	refused({ plan = "campfire", at = stage:ground(131, 48), yaw = 0 }, "in the way")
	camp.holds(stage, ada, { tent = 2, workbench = 1, campfire = 1 })
end)

test.case("of two who claim neighbouring ground at once, one is paid back", function(stage)
	local ada, ben = camp.join(stage, "Ada", -4, -4), camp.join(stage, "Ben", 4, -4)
	stage:give(ada.avatar, { tent = 1, log = 6, thatch = 2, cord = 2 })
	camp.give(stage, ben, { tent = 1, log = 6, thatch = 2, cord = 2 })
	assert(ada:act("Build", camp.plan(stage, "tent", -4, 0)))
	assert(ben:act("Build", camp.plan(stage, "tent", 4, 0)))
	-- Nor does a hasty upgrade save the later one.
	for _ = 1, 5 do
		stage:advance(0.05)
		for _, player in { ada, ben } do
			for _, tent in player:nearby(4.5, { prefab = "Tent" }) do
				player:act("Upgrade", { home = tent.id })
			end
		end
	end
	stage:advance(1)
	test.equal(count_near(ada, "Tent") + count_near(ada, "Shack"), 1)
	local loser = if stage:get(ada.avatar, "Claim") then ben else ada
	test.equal({ stage:get(loser.avatar, "Claim"), stage:count(loser.avatar, "tent") }, { nil, 1 })
	camp.refused(stage, loser, "Build", camp.plan(stage, "tent", 0, -7), "another's plot")
end)

test.case("of two fires on one spot one is paid back, and one burns out", function(stage)
	local ada, ben = camp.join(stage, "Ada"), camp.join(stage, "Ben", 0.5, 0)
	local flax = stage:spawn("Flax", camp.spot(stage, 0, 3))
	stage:set(flax, "Fixture", { is_fixed = true })
	stage:give(ada.avatar, { campfire = 1 })
	camp.give(stage, ben, { campfire = 1 })
	assert(ada:act("Build", camp.plan(stage, "campfire", 0, 3)))
	assert(ben:act("Build", camp.plan(stage, "campfire", 0, 3)))
	stage:advance(1)
	test.equal(count_near(ada, "Campfire"), 1)
	test.equal(stage:count(ada.avatar, "campfire") + stage:count(ben.avatar, "campfire"), 1)

	camp.skip(stage, 600)
	test.equal(count_near(ada, "Campfire"), 0)
	assert(ada:see(flax), "what can be built anywhere must not clear the land")
end)

test.case("nobody harms a neighbour, or robs, paints, razes or digs its plot", function(stage)
	local ada, tent = settler(stage)
	local box = camp.build(stage, ada, "Strongbox", 3, -4)
	camp.act(stage, ada, "items.open", { container = box })
	camp.act(stage, ada, "items.put", { stack = camp.stack(ada, "fibre").id, count = 4 })
	local ben = camp.join(stage, "Ben", 1.5, -3)
	camp.refused(stage, ben, "Strike", { beast = ada.avatar }, "target")
	camp.refused(stage, ben, "Gather", { source = box }, "target")
	assert(not camp.try(stage, ben, "items.open", { container = ada.avatar }).ok)

	stage:leave(ada)
	camp.skip(stage, 0)
	camp.give(stage, ben, { paint = 1, campfire = 1, spade = 1, log = 6, thatch = 2, cord = 2 })
	assert(not camp.try(stage, ben, "items.open", { container = box }).ok)
	camp.refused(stage, ben, "Dismantle", { structure = box }, "That is not yours")
	camp.refused(stage, ben, "Dismantle", { structure = tent }, "That is not yours")
	camp.refused(stage, ben, "Upgrade", { home = tent }, "That is not yours")
	camp.refused(stage, ben, "Paint", { structure = tent, colour = "red" }, "That is not yours")
	camp.refused(stage, ben, "Build", camp.plan(stage, "campfire", 5, 0), "another's plot")
	camp.use(stage, ben, "spade")
	test.equal(camp.last_hint(stage, ben), "This is too near another's plot")
	test.equal(stage:count(box, "fibre"), 4)
end)

test.case("a visitor and its cart hold up no owner, and no owner can wall it in", function(stage)
	local ada, tent = settler(stage)
	local ben = camp.join(stage, "Ben", 11.5, -3)
	local cart = camp.build(stage, ben, "Cart", 11.5, 0)
	camp.refused(stage, ben, "StepOut", nil, "not on another's plot")
	stage:move(cart, camp.spot(stage, -2, 0))
	camp.stand(stage, ben, 2, 0)
	camp.give(stage, ada, { log = 6, thatch = 2, cord = 2 })
	camp.act(stage, ada, "Upgrade", { home = tent })

	camp.refused(stage, ada, "StepOut", nil, "not on another's plot")
	camp.act(stage, ben, "StepOut")
	test.near(ben.position, camp.spot(stage, 11, 0), 0.5)
end)

test.case("a plot has only so much room, and taking down pays back just once", function(stage)
	local ada, tent = settler(stage)
	local box = camp.build(stage, ada, "Strongbox", 3, -4)
	stage:give(box, { gem = 2 })
	camp.give(stage, ada, { lamp = 5 })
	for x = 1, 3 do
		camp.act(stage, ada, "Build", camp.plan(stage, "lamp", x, -6))
	end
	stage:advance(1)
	assert(ada:act("Build", camp.plan(stage, "lamp", -1, -6)))
	camp.refused(stage, ada, "Build", camp.plan(stage, "lamp", -2, -6), "room for no more")
	camp.refused(stage, ada, "Dismantle", { structure = tent }, "Take down all else")

	stage:advance(0.5)
	assert(ada:act("Dismantle", { structure = box }))
	camp.try(stage, ada, "Dismantle", { structure = box })
	camp.holds(stage, ada, { strongbox = 1, gem = 2, lamp = 1 })

	-- A builder needs no kit, and so gets none back.
	stage:set_role(ada, "builder")
	camp.act(stage, ada, "Build", camp.plan(stage, "workbench", 3, -4))
	camp.act(stage, ada, "Dismantle", { structure = camp.nearest(ada, "Workbench") })
	test.equal({ count_near(ada, "Workbench"), stage:count(ada.avatar, "workbench") }, { 0, 0 })
end)

test.case("a tent that was taken down is pitched again only after a while", function(stage)
	local ada = camp.join(stage, "Ada", 0, -4)
	local tent = camp.build(stage, ada, "Tent", 0, 0)
	stage:advance(1)
	camp.act(stage, ada, "Dismantle", { structure = tent })
	stage:advance(1)
	camp.refused(stage, ada, "Build", camp.plan(stage, "tent", 0, 0), "again in 5 min")
	camp.skip(stage, 300)
	camp.act(stage, ada, "Build", camp.plan(stage, "tent", 0, 0))
end)
