--!strict
-- The bots, left to themselves.

local test = require("@throng/test")
local drill = require("./support/drill")

--- A bot that has its team, put somewhere before it has gone far.
local function bot_at(stage: test.Stage, at: test.Vec): test.Player
	local bot = stage:add_bot("fight")
	stage:advance(0.5)
	stage:move(bot.avatar, at)
	return bot
end

--- Ada, and a bot that has just opened fire on her from a few steps beside a planter.
local function firefight(stage: test.Stage): (test.Player, test.Player)
	local ada, by_planter = drill.join(stage, "Ada", 13), drill.lane(stage, 26, 3)
	local bot = bot_at(stage, by_planter)
	for _ = 1, 50 do
		stage:advance(0.1)
		stage:move(bot.avatar, by_planter)
		if #stage:events(ada, "Fired") > 0 then
			return ada, bot
		end
	end
	error("the bot did not fire")
end

test.case("a bot finds its way from its camp to a point, and takes it", function(stage)
	local bot = stage:add_bot("fight")
	stage:advance(45)
	test.equal(stage:events(bot, "Rewarded")[1].deed, "capture")
end)

test.case("a bot is slow to open fire, but kills an enemy who stands still", function(stage)
	local ada = drill.join(stage, "Ada", 0)
	bot_at(stage, drill.lane(stage, 10))
	stage:advance(0.2)
	test.equal(drill.health(stage, ada), 100)
	stage:advance(10)
	test.equal(#stage:events(ada, "Fell"), 1)
end)

--- Puts a bot some metres up, and fails unless it comes down and to a point.
local function descend(stage: test.Stage, x: number, z: number, up_m: number)
	local start = stage:ground(x, z) + test.vec(0, up_m, 0)
	local bot = bot_at(stage, start)
	test.near(bot.position.y, start.y, 1)
	for _ = 1, 30 do
		stage:advance(1)
		if #bot:nearby(8, { prefab = "Point" }) > 0 and bot.position.y < start.y - 2 then
			return
		end
	end
	error(`it got to {bot.position}`)
end

test.case("a bot that is upstairs in a house finds the stairs, a door and a point", function(stage)
	descend(stage, 63, 83.5, 4)
end)

test.case("a bot on a roof with no stairs runs off its edge", function(stage)
	descend(stage, 133, 106, 5.2)
end)

test.case("a hurt bot crouches out of its enemy's sight, and comes out when well", function(stage)
	local ada, bot = firefight(stage)
	stage:set(bot.avatar, "Health", { points = 20 })
	stage:advance(2)
	test.equal(drill.of(stage, bot, "Stance").state, "crouching")
	assert(ada:blocked(ada.eye, bot.eye), "Ada sees it")

	local hideout = bot.position
	stage:advance(2)
	test.near(bot.position, hideout, 0.1)
	stage:set(bot.avatar, "Health", { points = 100 })
	stage:advance(1.5)
	assert((bot.position - hideout):length() > 0.5, "it stays hidden")
end)

test.case("a bot with an empty magazine reloads behind cover", function(stage)
	local ada, bot = firefight(stage)
	stage:set(bot.avatar, "Ammo", { rounds = 0 })
	stage:advance(1.5)
	test.equal(drill.of(stage, bot, "Stance").state, "crouching")
	assert(ada:blocked(ada.eye, bot.eye), "Ada sees it")

	local hideout = bot.position
	stage:advance(1.5)
	assert((bot.position - hideout):length() > 0.5, "it stays hidden")
end)
