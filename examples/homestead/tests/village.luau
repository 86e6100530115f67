--!strict
-- What survivors share: chests, trade, the beacon and the news.

local test = require("@throng/test")
local camp = require("./support/camp")

test.case("an emptied chest stays so until it is restocked, litter or none", function(stage)
	local ada = camp.join(stage, "Ada")
	local chest = camp.beside(stage, "CottageChest")
	camp.act(stage, ada, "items.open", { container = chest })
	for _, stack in ada:view("container").stacks do
		camp.act(stage, ada, "items.take", { stack = stack.id, count = stack.count })
	end
	assert(stage:count(ada.avatar, "cloth") > 0)

	camp.skip(stage, 0)
	camp.act(stage, ada, "items.open", { container = chest })
	test.equal(ada:view("container").stacks, {})
	camp.act(stage, ada, "items.put", { stack = camp.stack(ada, "fibre").id, count = 1 })

	camp.skip(stage, 1800)
	local fresh = camp.nearest(ada, "CottageChest")
	camp.act(stage, ada, "items.open", { container = fresh })
	assert(stage:count(fresh, "cloth") > 0)
end)

test.case("two survivors trade berries for fibre", function(stage)
	local ada, ben = camp.join(stage, "Ada"), camp.join(stage, "Ben", 2, 0)
	camp.act(stage, ada, "trade.ask", { player = ben.avatar })
	camp.act(stage, ben, "trade.ask", { player = ada.avatar })
	local berries, fibre = camp.stack(ada, "berries").id, camp.stack(ben, "fibre").id
	camp.act(stage, ada, "trade.offer", { stacks = { { stack = berries, count = 3 } } })
	camp.act(stage, ben, "trade.offer", { stacks = { { stack = fibre, count = 4 } } })
	for _, player in { ada, ben } do
		camp.act(stage, player, "trade.confirm", { version = player:view("trade").open.version })
	end
	test.equal({ stage:count(ada.avatar, "fibre"), stage:count(ben.avatar, "berries") }, { 8, 6 })
end)

test.case("supplies raise the beacon, and earn a day's reputation at most", function(stage)
	local ada = stage:join("Ada")
	local beacon = camp.visit(stage, ada, "Tower")
	camp.give(stage, ada, { thatch = 70 })
	for _ = 1, 7 do
		camp.act(stage, ada, "Give", { beacon = beacon })
	end

	stage:leave(ada)
	stage:restart()
	local ben = stage:join("Ben")
	stage:advance(1.5)
	test.equal(ben:get(stage:all("Tower")[1], "Works"), { stage = "rising" })
	test.equal(ben:get(stage:all("Board")[1], "Notices"), {
		beacon_percent = 28,
		built = 0,
		renowned = { { name = "Ada", score = 60 } },
	})
end)

test.case("the board pins a headline, and keeps it when the next answer is bad", function(stage)
	local ada = stage:join("Ada")
	local board = camp.visit(stage, ada, "Board")
	stage:send(board, "Fetched", { status = 200, body = '{ "headline": "Fair on Sunday" }' })
	stage:send(board, "Fetched", { status = 200, body = "<html>" })
	stage:send(board, "Fetched", { status = 0, body = "timed out" })
	stage:advance(0.5)
	test.equal(ada:get(board, "News"), { headline = "Fair on Sunday" })
end)
