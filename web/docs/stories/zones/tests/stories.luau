--!strict
local test = require("@throng/test")

test.case("the village has its chest, and the dungeon its doors, keys and rats", function(stage)
	local ada = stage:join("Ada")
	stage:move(ada.avatar, stage:ground(5, 5))
	stage:advance(3)
	test.equal({ #stage:all("Gate"), #stage:all("Key"), #stage:all("Rat") }, { 2, 2, 6 })
	local coins = 0
	for _, chest in stage:all("Chest") do
		coins += assert(stage:get(chest, "Stock")).coins
	end
	test.equal(coins, 7)
end)

test.case("a raid is for whoever accepts it, and a town is rebuilt for all", function(stage)
	local ada, bob = stage:join("Ada"), stage:join("Bob")
	assert(stage:act(ada, "Accept").ok)
	stage:send(stage:spawn("Tower", stage:ground(10, 10)), "Finished")
	stage:advance(3)
	local raider, towers = stage:all("Raider")[1], stage:all("Tower")
	assert(ada:see(raider) and not bob:see(raider))
	test.equal(#towers, 2)
end)
