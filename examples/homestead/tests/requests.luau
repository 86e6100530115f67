--!strict
-- Requests on the notice board, and their rewards.

local test = require("@throng/test")
local camp = require("./support/camp")

type Player = test.Player
type Stage = test.Stage

local function at_board(stage: Stage, name: string, items: { [string]: number }): (Player, test.Id)
	local player = stage:join(name)
	stage:give(player.avatar, items)
	return player, camp.visit(stage, player, "Board")
end

--- The fields of `Fulfil` and `Unpin` for a poster's first request. The village's name is empty.
local function request_of(stage: Stage, board: test.Id, name: string): any
	for _, request in assert(stage:get(board, "Requests")).open do
		if request.name == name then
			return { board = board, id = request.id }
		end
	end
	return nil
end

local function pin(board: test.Id, item: string, count: number, reward: number): test.Values
	return { board = board, item = item, count = count, reward = reward }
end

test.case("of two who fulfil an absent poster's request at once, one is paid", function(stage)
	local ada, board = at_board(stage, "Ada", { coin = 10 })
	camp.act(stage, ada, "Pin", pin(board, "log", 3, 7))
	camp.holds(stage, ada, { coin = 3 })
	stage:leave(ada)
	stage:restart(60)

	local ben, cy = at_board(stage, "Ben", { log = 2 }), at_board(stage, "Cy", { log = 3 })
	local request = request_of(stage, board, "Ada")
	camp.refused(stage, ben, "Fulfil", request, "It asks for 3 log")
	camp.give(stage, ben, { log = 1 })
	assert(ben:act("Fulfil", request))
	assert(cy:act("Fulfil", request))
	stage:advance(1)
	local is_bens = stage:count(ben.avatar, "coin") > 0
	camp.holds(stage, if is_bens then ben else cy, { coin = 7, log = 0 })
	camp.holds(stage, if is_bens then cy else ben, { coin = 0, log = 3 })
	test.equal(camp.last_hint(stage, if is_bens then cy else ben), "Someone else was first")
	test.equal(camp.points(stage, ben, "Reputation") + camp.points(stage, cy, "Reputation"), 0)

	stage:restart()
	stage:rejoin(ada)
	stage:advance(1)
	camp.holds(stage, ada, { coin = 3, log = 3 })
	test.equal(camp.last_hint(stage, ada), "Your request has brought 3 log")
end)

test.case("fulfilling and unpinning at once makes and loses nothing", function(stage)
	local ada, board = at_board(stage, "Ada", { coin = 5 })
	local ben = at_board(stage, "Ben", { log = 2 })
	camp.act(stage, ada, "Pin", pin(board, "log", 1, 5))
	local request = request_of(stage, board, "Ada")
	for _ = 1, 2 do
		assert(ben:act("Fulfil", request))
		assert(ada:act("Unpin", request))
	end
	-- Ben is gone before the board answers him.
	stage:leave(ben)
	stage:advance(0.5)
	stage:rejoin(ben)
	stage:advance(1)
	local logs = stage:count(ada.avatar, "log")
	camp.holds(stage, ada, { coin = 5 - 5 * logs })
	camp.holds(stage, ben, { coin = 5 * logs, log = 2 - logs })
	test.equal({ stage:count(board, "coin"), stage:count(board, "log") }, { 0, 0 })
end)

test.case("a reward is real and out of reach, and comes back if nobody earns it", function(stage)
	local ada, board = at_board(stage, "Ada", { coin = 10, log = 1 })
	local ben = at_board(stage, "Ben", { stick = 10 })
	camp.refused(stage, ada, "Pin", pin(board, "log", 1, 11), "You have only 10 coins")
	for _, item in { "coin", "axe", "timber", "Iron ore", "LOG" } do
		camp.refused(stage, ada, "Pin", pin(board, item, 1, 1), "Ask for a material")
	end
	camp.act(stage, ada, "Pin", pin(board, "log", 1, 1))
	stage:advance(1)
	assert(ada:act("Pin", pin(board, "gem", 1, 2)))
	camp.try(stage, ada, "Pin", pin(board, "gem", 1, 2))
	camp.holds(stage, ada, { coin = 7 })

	local request = request_of(stage, board, "Ada")
	camp.refused(stage, ada, "Fulfil", request, "That is your own")
	assert(not camp.try(stage, ben, "items.open", { container = board }).ok)
	camp.refused(stage, ben, "Unpin", request, "Only a warden")
	camp.set_points(stage, ben, "Reputation", 150)
	camp.act(stage, ben, "Unpin", request)
	camp.holds(stage, ada, { coin = 8 })

	camp.act(stage, ben, "Fulfil", request_of(stage, board, ""))
	test.equal(
		{ stage:count(ben.avatar, "coin"), camp.points(stage, ben, "Reputation") },
		{ 2, 152 }
	)
	camp.skip(stage, 3 * 86_400)
	camp.holds(stage, ada, { coin = 10 })
end)
