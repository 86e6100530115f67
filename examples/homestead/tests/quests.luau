--!strict
-- The villagers' three quests, played from the first word to the last.

local test = require("@throng/test")
local barrow = require("./support/barrow")
local camp = require("./support/camp")
local tales = require("./support/tales")
local wilds = require("./support/wilds")

local function craft_spear(stage: test.Stage, player: test.Player)
	camp.give(stage, player, { stick = 3, flint = 1, cord = 1 })
	camp.craft(stage, player, "spear")
end

local function fell_wolves(stage: test.Stage, player: test.Player, count: number)
	for _ = 1, count do
		wilds.fell(stage, player, stage:spawn("Wolf", player.position + test.vec(2, 0, 0)))
	end
end

test.case("supper takes a stew and a walk in any order, and opens a quest", function(stage)
	local ada = stage:join("Ada")
	test.equal(tales.choices(stage, ada, "Hunter", "wolves"), {})
	tales.answer(stage, ada, "Gardener", "supper", "accept")
	test.equal(tales.objectives(ada, "supper"), { "cook", "track" })
	tales.reach(stage, ada, wilds.MEADOW)
	test.equal(tales.objectives(ada, "supper"), { "cook" })
	tales.cook(stage, ada)
	tales.answer(stage, ada, "Gardener", "supper", "serve")
	test.equal({ stage:count(ada.avatar, "stew"), stage:count(ada.avatar, "coin") }, { 0, 5 })
	test.equal(tales.choices(stage, ada, "Hunter", "wolves"), { "accept" })
end)

test.case("a party thins the pack and finds the ember, which each gives or sells", function(stage)
	local ada, ben = stage:join("Ada"), stage:join("Ben")
	local both = { ada, ben }
	for _, player in both do
		tales.win_supper(stage, player)
	end
	camp.band(stage, ada, ben)
	tales.answer(stage, ada, "Hunter", "wolves", "accept")
	craft_spear(stage, ben)
	tales.reach(stage, ada, wilds.DEN)
	wilds.go(stage, ada, ben.position, 0, -3)
	fell_wolves(stage, ada, 2)
	fell_wolves(stage, ben, 1)
	tales.answer(stage, ben, "Hunter", "wolves", "report")
	for _, player in both do
		test.equal(stage:count(player.avatar, "pie"), 1)
		tales.answer(stage, player, "Smith", "barrow", "accept")
	end

	barrow.enter(stage, ada)
	for number = 1, 3 do
		barrow.take(stage, ada, number)
		assert(barrow.unlock(stage, ada, number).ok)
	end
	barrow.plunder(stage, ada)
	barrow.climb_out(stage, ada)
	test.equal(tales.objectives(ben, "barrow"), { "give", "sell" })

	local reputation, coins = camp.points(stage, ada, "Reputation"), stage:count(ben.avatar, "coin")
	tales.answer(stage, ada, "Smith", "barrow", "give")
	tales.answer(stage, ben, "Pedlar", "barrow", "sell")
	test.equal(camp.points(stage, ada, "Reputation"), reputation + 25)
	test.equal(stage:count(ben.avatar, "coin"), coins + 60)
	test.equal(tales.choices(stage, ben, "Smith", "barrow"), {})
end)
