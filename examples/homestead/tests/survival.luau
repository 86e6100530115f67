--!strict
-- A look; stamina, food and health; fainting; night and its thieves.

local test = require("@throng/test")
local camp = require("./support/camp")
local wilds = require("./support/wilds")

-- From the world's first hour, which is 7.
local UNTIL_NIGHT_S = 620

test.case("a look is chosen once, is seen by others, and is kept", function(stage)
	local ada, ben = stage:join("Ada"), stage:join("Ben")
	local look = { skin = 3, hair = 2, hair_colour = 5, top = 9, bottom = 1 }
	camp.act(stage, ada, "player.appearance", look)
	camp.act(stage, ada, "Dress")
	stage:restart()
	stage:advance(0.5)
	test.equal(ben:get(ada.avatar, "player.appearance"), look)
	assert(assert(ada:get(ada.avatar, "Deeds")).dressed)
	camp.holds(stage, ada, { berries = 3, fibre = 4 })
end)

test.case("work takes stamina, which food brings back, and hunger fells nobody", function(stage)
	local ada = camp.join(stage, "Ada")
	local stones = { source = camp.beside(stage, "Stones") }
	camp.set_points(stage, ada, "Food", 0)
	camp.set_points(stage, ada, "Health", 21)
	stage:advance(4)
	test.equal(camp.points(stage, ada, "Health"), 20)
	camp.set_points(stage, ada, "Stamina", 0)
	test.equal(stage:act(ada, "Gather", stones).reason, "cost")
	stage:advance(2)
	assert(camp.points(stage, ada, "Stamina") <= 6)

	camp.give(stage, ada, { stew = 1 })
	camp.use(stage, ada, "stew")
	stage:advance(2)
	assert(camp.points(stage, ada, "Stamina") >= 13 and camp.points(stage, ada, "Health") > 55)
	camp.act(stage, ada, "Gather", stones)
	camp.set_points(stage, ada, "Food", 35)
	camp.skip(stage, 15)
	test.equal(camp.points(stage, ada, "Food"), 34)
end)

test.case("one who faints wakes at home, and only it can fetch its things", function(stage)
	local ada = camp.join(stage, "Ada", 0, -4)
	camp.build(stage, ada, "Tent", 0, 0)
	camp.give(stage, ada, { axe = 1, coin = 9 })
	camp.stand(stage, ada, 0, -30)
	camp.set_points(stage, ada, "Health", 5)
	local wolf = stage:spawn("Wolf", camp.spot(stage, 0, -34))
	wilds.await(stage, 8, "she faints", function()
		return wilds.health(stage, ada.avatar) == 0
	end)
	camp.refused(stage, ada, "Strike", { beast = wolf }, "You have fainted")

	-- Leaving is no way out of it.
	stage:leave(ada)
	stage:restart(5)
	stage:rejoin(ada)
	stage:advance(1.5)
	test.near(ada.position, camp.spot(stage, 0, 2.7), 0.5)
	camp.holds(stage, ada, { axe = 0, coin = 0, berries = 0 })
	assert(wilds.health(stage, ada.avatar) >= 50)

	local ben, pack = camp.join(stage, "Ben", 1, -30), { pack = camp.nearest(ada, "Pack") }
	assert(not ben:see(pack.pack) and not camp.try(stage, ben, "Recover", pack).ok)
	camp.stand(stage, ada, 0, -30)
	assert(ada:act("Recover", pack))
	camp.try(stage, ada, "Recover", pack)
	camp.holds(stage, ada, { axe = 1, coin = 9, berries = 3 })
	test.equal(stage:get(ada.avatar, "LostPack"), nil)
end)

test.case("one with no home wakes on the green, and its pack rots in a day", function(stage)
	local ada = camp.join(stage, "Ada")
	stage:send(ada.avatar, "Hurt", { points = 100 })
	stage:advance(3.6)
	test.near(ada.position, stage:ground(128, 120), 0.5)
	stage:restart(86_400)
	camp.stand(stage, ada, 0, 0)
	stage:advance(0.6)
	test.equal({ #stage:all("Pack"), stage:get(ada.avatar, "LostPack") }, { 0 })
end)

test.case("a thief robs only by night and only the lonely, and a blow undoes it", function(stage)
	local ada = camp.join(stage, "Ada")
	camp.give(stage, ada, { coin = 9, axe = 1 })
	local function is_stalked_by(thief: test.Id): boolean
		stage:advance(1.2)
		return assert(stage:get(thief, "npc.mind")).plan[1] == "creep"
	end
	assert(not is_stalked_by(stage:spawn("Thief", camp.spot(stage, 0, -10))))

	camp.skip(stage, UNTIL_NIGHT_S)
	test.equal(assert(ada:get(stage:all("Sundial")[1], "Day")).part, "night")
	local ben = camp.join(stage, "Ben", 2, 0)
	local thief = stage:spawn("Thief", camp.spot(stage, 0, -10))
	assert(not is_stalked_by(thief))

	stage:leave(ben)
	wilds.await(stage, 15, "she is robbed", function()
		return stage:count(ada.avatar, "coin") == 4
	end)
	stage:advance(0.2)
	stage:move(thief, camp.spot(stage, 0, 1))
	camp.act(stage, ada, "Strike", { beast = thief })
	stage:send(thief, "Hurt", { by = ada.avatar, points = 1 })
	stage:advance(0.3)
	camp.holds(stage, ada, { coin = 9, axe = 1 })
end)

test.case(
	"the watch fetches whoever calls, slowly and seldom, but not from a fight",
	function(stage)
		local ada = camp.join(stage, "Ada", 0, -4)
		camp.act(stage, ada, "CallForHelp")
		camp.refused(stage, ada, "CallForHelp", nil, "on its way")
		camp.skip(stage, 55)
		stage:send(ada.avatar, "Hurt", { points = 1 })
		stage:advance(6)
		test.equal(camp.last_hint(stage, ada), "The watch could not get you away")

		camp.act(stage, ada, "CallForHelp")
		camp.skip(stage, 60)
		test.near(ada.position, stage:ground(128, 120), 0.5)
		camp.refused(stage, ada, "CallForHelp", nil, "again in 30 min")
	end
)
