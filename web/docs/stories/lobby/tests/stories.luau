--!strict
local test = require("@throng/test")

test.case("two who queue are in a duel, and out of it a minute later", function(stage)
	local ada, bob = stage:join("Ada"), stage:join("Bob")
	for _, player in { ada, bob } do
		assert(stage:act(player, "lobby.queue", { lobby = "Duel" }).ok)
	end
	stage:advance(5)
	test.equal(ada:view("lobby").within.lobby, "Duel")
	stage:advance(60)
	test.equal(ada:view("lobby").within, nil)
end)
