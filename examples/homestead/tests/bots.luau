--!strict
-- The bots, left to themselves.

local test = require("@throng/test")
local camp = require("./support/camp")

local function add_bots(stage: test.Stage, count: number): { test.Player }
	local bots = {}
	for index = 1, count do
		bots[index] = stage:add_bot("trade")
	end
	return bots
end

--- How many trades the bots complete in some seconds. Only a trade leaves two bags with one ledger
--- entry as their last.
local function trades_in(stage: test.Stage, bots: { test.Player }, seconds: number): number
	local function last_entry(bot: test.Player): number
		local view = bot:view("bag")
		return if view then view.entry else 0
	end
	local newest, trades = 0, 0
	local holders: { [number]: test.Player } = {}
	for _, bot in bots do
		newest = math.max(newest, last_entry(bot))
	end
	local is_counted: { [number]: boolean } = {}
	for _ = 1, seconds * 20 do
		stage:advance(0.05)
		for _, bot in bots do
			local entry = last_entry(bot)
			holders[entry] = holders[entry] or bot
			if entry > newest and holders[entry] ~= bot and not is_counted[entry] then
				is_counted[entry], trades = true, trades + 1
			end
		end
	end
	return trades
end

test.case("bots trade at once, and again after a restart", function(stage)
	local bots = add_bots(stage, 8)
	assert(trades_in(stage, bots, 3) > 0)
	stage:restart(5)
	assert(trades_in(stage, bots, 3) > 0)
end)

test.case(
	"a bot with a bag full of what nobody wants clears it and earns reputation",
	function(stage)
		local bot = stage:add_bot("trade")
		stage:advance(0.2)
		stage:give(bot.avatar, { pick = 24 - #bot:view("bag").stacks })
		for _ = 1, 30 do
			stage:advance(if camp.points(stage, bot, "Reputation") > 0 then 0.05 else 4)
		end
		assert(stage:count(bot.avatar, "pick") < 21)
		assert(camp.points(stage, bot, "Reputation") > 0)
	end
)

test.case("a bot gives up on a partner who never confirms", function(stage)
	local ada, bot = camp.join(stage, "Ada"), stage:add_bot("trade")
	stage:move(bot.avatar, camp.spot(stage, 1, 0))
	camp.act(stage, ada, "trade.ask", { player = bot.avatar })
	stage:advance(1)
	assert(ada:view("trade").open)
	stage:advance(10)
	test.equal(ada:view("trade").open, nil)
end)

test.case("a bot does not pester a person", function(stage)
	local ada, bot = camp.join(stage, "Ada"), stage:add_bot("trade")
	stage:move(bot.avatar, camp.spot(stage, 1, 0))
	for _ = 1, 10 do
		stage:advance(0.2)
		test.equal(ada:view("trade").asked_by, {})
	end
end)

test.case("a settler walks out of the village and pitches a tent", function(stage)
	stage:add_bot("settle")
	for _ = 1, 60 do
		stage:advance(5)
		if #stage:all("Tent") > 0 then
			break
		end
	end
	test.equal(#stage:all("Tent"), 1)
end)
