--!strict
-- Common buildings: starting one, raising it together, and what each does for those near.

local test = require("@throng/test")
local camp = require("./support/camp")
local wilds = require("./support/wilds")

local WEEK_S = 7 * 86_400

local function project(stage: test.Stage, site: test.Id): test.Values
	return assert(stage:get(site, "Project"))
end

test.case("the well rises in phases from two survivors' goods and absent labour", function(stage)
	local ada, ben = stage:join("Ada"), stage:join("Ben")
	local site = camp.visit(stage, ada, "WellSite")
	local at_site = { site = site }
	camp.visit(stage, ben, "WellSite")
	camp.refused(stage, ada, "Supply", at_site, "It needs 10 flint")
	camp.act(stage, ada, "Work", at_site)
	camp.act(stage, ben, "Work", at_site)
	stage:advance(1)
	test.equal(
		project(stage, site),
		{ phase = 1, needs = { flint = 10 }, labour_s = 15, workers = 2 }
	)

	-- Both give at once, and what is over comes back.
	stage:give(ada.avatar, { flint = 7, stick = 8 })
	camp.give(stage, ben, { flint = 7, cord = 3 })
	assert(ada:act("Supply", at_site))
	assert(ben:act("Supply", at_site))
	stage:advance(1)
	test.equal(stage:count(ada.avatar, "flint") + stage:count(ben.avatar, "flint"), 4)
	camp.refused(stage, ada, "Supply", at_site, "needs only labour")

	-- Two need half the time of one.
	camp.skip(stage, 6)
	test.equal(assert(ben:get(site, "Project")).phase, 2)
	camp.act(stage, ada, "Supply", at_site)
	stage:leave(ada)
	camp.skip(stage, 10)
	camp.act(stage, ben, "Supply", at_site)
	stage:leave(ben)
	stage:restart(60)

	stage:rejoin(ada)
	stage:advance(1.5)
	camp.skip(stage, 0)
	test.equal({ #stage:all("WellSite"), #stage:all("Well") }, { 0, 1 })
	assert(camp.points(stage, ada, "Reputation") >= 6 and not stage:get(ada.avatar, "Job"))
	camp.set_points(stage, ada, "Stamina", 0)
	camp.act(stage, ada, "Drink", { well = stage:all("Well")[1] })
	test.equal(camp.points(stage, ada, "Stamina"), 100)
end)

test.case("a project takes reputation and room, and of two at once one stands", function(stage)
	local ada, ben = camp.join(stage, "Ada", 0, -4), camp.join(stage, "Ben", 0, 4)
	local well = camp.plan(stage, "well", 0, 0)
	camp.refused(stage, ada, "Build", well, "It takes 20 reputation")
	camp.set_points(stage, ada, "Reputation", 20)
	camp.set_points(stage, ben, "Reputation", 20)
	assert(ada:act("Build", well))
	assert(ben:act("Build", well))
	stage:advance(1)
	test.equal(#ada:nearby(10, { prefab = "WellSite" }), 1)

	local site = camp.nearest(ada, "WellSite")
	local is_adas = assert(stage:get(site, "Property")).name == "Ada"
	local founder, other = if is_adas then ada else ben, if is_adas then ben else ada
	local beside = camp.plan(stage, "lookout", 6, 0)
	camp.refused(stage, founder, "Stake", beside, "within the last hour")
	camp.refused(stage, other, "Stake", beside, "too near a common building")
	camp.refused(stage, other, "Stake", camp.plan(stage, "well", 6, 0), "a well near here")
	camp.refused(stage, founder, "Dismantle", { structure = site }, "target")
	camp.give(stage, other, { tent = 1 })
	camp.refused(stage, other, "Stake", camp.plan(stage, "tent", 6, 0), "a common building")

	-- A week's neglect ends it, but work that nobody saw is no neglect.
	camp.give(stage, ada, { flint = 10 })
	camp.act(stage, ada, "Supply", { site = site })
	camp.act(stage, ada, "Work", { site = site })
	camp.skip(stage, WEEK_S)
	test.equal(project(stage, site).phase, 2)
	camp.skip(stage, WEEK_S)
	test.equal(stage:position(site), nil)
end)

test.case("a shift is half an hour at one site, and restarting it earns nothing", function(stage)
	local ada = camp.join(stage, "Ada")
	local site = stage:spawn("WorkshopSite", camp.spot(stage, 0, 4.5))
	stage:set(site, "Project", { needs = {}, labour_s = 5000 })
	for _ = 1, 3 do
		camp.act(stage, ada, "Work", { site = site })
		stage:advance(0.6)
	end
	test.equal({ project(stage, site).workers, camp.points(stage, ada, "Reputation") }, { 1, 0 })

	stage:leave(ada)
	stage:restart(3600)
	stage:rejoin(ada)
	stage:advance(2)
	test.near(project(stage, site).labour_s, 5000 - 1800, 4)
	test.equal({ project(stage, site).workers, camp.points(stage, ada, "Reputation") }, { 0, 30 })

	local other = stage:spawn("WellSite", camp.spot(stage, 0, -3))
	camp.act(stage, ada, "Work", { site = site })
	stage:advance(0.5)
	camp.act(stage, ada, "Work", { site = other })
	test.equal({ project(stage, site).workers, project(stage, other).workers }, { 0, 1 })
end)

--- Has a survivor do the last second's work on a building north of the first spot.
local function finish(stage: test.Stage, player: test.Player, prefab: string): test.Id
	local site = stage:spawn(`{prefab}Site`, camp.spot(stage, 0, 4.5))
	stage:set(site, "Project", { phase = 3, needs = {}, labour_s = 1 })
	camp.act(stage, player, "Work", { site = site })
	return wilds.await_sight(stage, player, prefab).id
end

test.case("a workshop gives everyone a forge, a loom, a bench and a kiln", function(stage)
	local ada = camp.join(stage, "Ada")
	finish(stage, ada, "Workshop")
	camp.give(stage, ada, { scrap = 1, stick = 2, hammer = 1, wheat = 3 })
	camp.act(stage, ada, "craft.start", { recipe = "forged_blade" })
	camp.stand(stage, ada, 3, 11)
	camp.act(stage, ada, "craft.start", { recipe = "bread" })
	for _, prefab in { "Loom", "Workbench" } do
		local station = { structure = camp.nearest(ada, prefab) }
		camp.refused(stage, ada, "Dismantle", station, "That is not yours")
	end
end)

test.case("a warehouse is open to all, and no spade undermines it", function(stage)
	local ada, ben = camp.join(stage, "Ada", 0, 0.8), camp.join(stage, "Ben", 1, 0.8)
	local store = { container = finish(stage, ada, "Warehouse") }
	camp.act(stage, ada, "items.open", store)
	camp.act(stage, ada, "items.put", { stack = camp.stack(ada, "fibre").id, count = 4 })
	camp.act(stage, ben, "items.open", store)
	camp.act(stage, ben, "items.take", { stack = ben:view("container").stacks[1].id, count = 4 })
	camp.holds(stage, ben, { fibre = 8 })

	camp.stand(stage, ben, 0, -8)
	camp.give(stage, ben, { spade = 1 })
	camp.use(stage, ben, "spade")
	test.equal(camp.last_hint(stage, ben), "That would undermine something")
end)

test.case("a market brings a trader who barters, and a board, and both stay", function(stage)
	local ada = camp.join(stage, "Ada")
	finish(stage, ada, "Market")
	camp.skip(stage, 0)
	camp.stand(stage, ada, 0, 11)
	camp.give(stage, ada, { ore = 3 })
	local trader = camp.nearest(ada, "Trader")
	camp.act(stage, ada, "quests.talk", { npc = trader })
	camp.act(stage, ada, "quests.choose", { npc = trader, quest = "trader", step = "swap_ore" })
	camp.holds(stage, ada, { ore = 0, ingot = 1 })
	camp.act(stage, ada, "Read", { board = camp.nearest(ada, "Board") })
end)

test.case("a lookout lengthens the view, keeps wolves off, and is a waypoint", function(stage)
	local ada = camp.join(stage, "Ada")
	camp.set_points(stage, ada, "Reputation", 50)
	camp.refused(stage, ada, "Travel", { to = "lookout" }, "You know of no lookout")
	local far = stage:spawn("Workbench", camp.spot(stage, -150, 0))
	assert(not ada:see(far))
	finish(stage, ada, "Lookout")
	local wolf = stage:spawn("Wolf", camp.spot(stage, 0, -8))
	wilds.await(stage, 6, "she sees far", function()
		return ada:see(far)
	end)
	test.equal(assert(stage:get(wolf, "Hunt")).prey, nil)

	stage:move(ada.avatar, stage:ground(128, 120))
	camp.act(stage, ada, "Travel", { to = "lookout" })
	test.near(ada.position, camp.spot(stage, 0, 8.5), 0.5)
end)
