--!strict
-- Wolves: whom they hunt, how a pack holds together, and what comes of a fight.

local test = require("@throng/test")
local camp = require("./support/camp")
local wilds = require("./support/wilds")

--- A lone wolf in the clearing, which faces the first spot from 8 m.
local function wolf_by(stage: test.Stage): test.Id
	return stage:spawn("Wolf", camp.spot(stage, 0, -8))
end

local function prey_of(stage: test.Stage, wolf: test.Id): test.Id?
	return assert(stage:get(wolf, "Hunt")).prey
end

test.case("a pack hunts what its leader picks, and scatters when that falls", function(stage)
	local ada = stage:join("Ada")
	local pack = wilds.watch(stage, ada, wilds.DEN, "Wolf")
	assert(#pack >= 3 and #pack <= 4)
	local leader = wilds.leader_of(stage, pack)
	wilds.go(stage, ada, assert(stage:position(leader)), 0, 1.8)
	wilds.await(stage, 8, "all have closed in", function()
		return #ada:nearby(3, { prefab = "Wolf" }) == #pack
			and wilds.health(stage, ada.avatar) < 100
	end)
	test.equal({ prey_of(stage, leader), #stage:events(ada, "Howled") }, { ada.avatar, 1 })

	wilds.fell(stage, ada, leader)
	stage:advance(3.5)
	test.equal(ada:nearby(8, { prefab = "Wolf" }), {})
	test.equal(#stage:all("Wolf"), #pack - 1)
end)

test.case("company keeps a wolf off until it is struck, and a spear fells it", function(stage)
	local ada, _ = camp.join(stage, "Ada"), camp.join(stage, "Ben", 2, 0)
	local wolf = wolf_by(stage)
	stage:advance(1)
	test.equal(prey_of(stage, wolf), nil)

	stage:move(wolf, camp.spot(stage, 0, 2))
	camp.act(stage, ada, "Strike", { beast = wolf })
	test.equal(wilds.health(stage, wolf), 80)
	wilds.await(stage, 10, "she is bitten", function()
		return wilds.health(stage, ada.avatar) < 100
	end)

	camp.give(stage, ada, { spear = 1 })
	local uses = camp.stack(ada, "spear").durability
	for _ = 1, 2 do
		camp.act(stage, ada, "Strike", { beast = wolf })
		stage:advance(0.2)
	end
	test.equal({ #stage:all("Wolf"), #stage:all("FallenWolf") }, { 0, 1 })
	test.equal(stage:count(ada.avatar, "pelt"), 1)
	test.equal(camp.stack(ada, "spear").durability, uses - 2)
end)

test.case("no wolf hunts by a fire or a home, or in the village", function(stage)
	local ada = camp.join(stage, "Ada")
	local fire = camp.beside(stage, "Campfire")
	local wolf = wolf_by(stage)
	stage:advance(1)
	test.equal(prey_of(stage, wolf), nil)
	stage:move(fire, camp.spot(stage, 11, 0))
	stage:advance(0.6)
	test.equal(prey_of(stage, wolf), ada.avatar)
	stage:spawn("Tent", camp.spot(stage, -5, 0))
	stage:advance(0.6)
	test.equal(prey_of(stage, wolf), nil)

	stage:move(ada.avatar, stage:ground(128, 116))
	local stray = stage:spawn("Wolf", stage:ground(128, 112))
	stage:send(stray, "Hurt", { by = ada.avatar, points = 1 })
	stage:advance(1)
	test.equal(prey_of(stage, stray), nil)
end)

test.case("a wolf comes to a noise, and one who runs at its howl gets away", function(stage)
	local ada = camp.join(stage, "Ada")
	local stones = camp.beside(stage, "Stones")
	local wolf = stage:spawn("Wolf", camp.spot(stage, 0, 32))
	stage:advance(0.5)
	test.equal(prey_of(stage, wolf), nil)
	camp.act(stage, ada, "Gather", { source = stones })
	test.equal(assert(stage:get(wolf, "npc.mind")).plan, { "investigate" })
	wilds.await(stage, 6, "it howls", function()
		return #stage:events(ada, "Howled") > 0
	end)
	test.equal(prey_of(stage, wolf), ada.avatar)

	ada:steer({ forward = 1, sprint = true, yaw = math.pi })
	wilds.await(stage, 12, "it gives up", function()
		return prey_of(stage, wolf) == nil
	end)
	test.equal(wilds.health(stage, ada.avatar), 100)
end)
