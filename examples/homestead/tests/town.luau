--!strict
-- The mission, whose zones are there for one party alone.

local test = require("@throng/test")
local camp = require("./support/camp")

local function talk(stage: test.Stage, player: test.Player)
	stage:move(player.avatar, stage:ground(128, 118))
	camp.act(stage, player, "Talk", { keeper = camp.visit(stage, player, "Keeper") })
end

local function go_to_mill(stage: test.Stage, player: test.Player)
	stage:move(player.avatar, stage:ground(259, 30))
	stage:advance(1)
end

local function seen(player: test.Player, prefab: string): test.Id?
	local found = player:nearby(20, { prefab = prefab })[1]
	return found and found.id
end

local function mend(stage: test.Stage, player: test.Player)
	go_to_mill(stage, player)
	camp.give(stage, player, { stick = 6, cord = 2 })
	camp.act(stage, player, "Mend", { miller = seen(player, "Miller") })
	stage:advance(1)
end

test.case("a mended mill swaps the ruined town for one party, and pays once", function(stage)
	local ada, ben, cy = stage:join("Ada"), stage:join("Ben"), stage:join("Cy")
	camp.band(stage, ada, ben)
	talk(stage, ada)
	for _, player in { ada, ben, cy } do
		go_to_mill(stage, player)
	end
	assert(seen(ada, "Miller") and not seen(ada, "Mill") and not seen(cy, "Miller"))
	local refusal = camp.try(stage, ada, "Mend", { miller = seen(ada, "Miller") })
	test.equal(refusal.detail, "New sails take 6 sticks and 2 cords")

	mend(stage, ben)
	assert(seen(ada, "Mill") and not seen(ada, "Miller") and not seen(cy, "Mill"))
	test.equal(stage:count(ben.avatar, "stick"), 0)

	camp.skip(stage, 0)
	assert(seen(ada, "Mill") and not seen(cy, "Mill"))
	talk(stage, ada)
	talk(stage, ada)
	test.equal(
		{ stage:count(ada.avatar, "spade"), camp.points(stage, ada, "Reputation") },
		{ 1, 20 }
	)
end)
