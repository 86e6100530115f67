--!strict
-- Each case meets a limit, and then passes it.
local test = require("@throng/test")

local function join(stage: test.Stage, count: number): { any }
	local players = {}
	for index = 1, count do
		players[index] = stage:join(`P{index}`)
	end
	return players
end

local function ask(stage: test.Stage, player: any, action: string, fields: test.Values?): string
	local outcome = stage:act(player, action, fields)
	return if outcome.ok then "ok" else `{outcome.reason}: {outcome.detail}`
end

-- Waits first, so that no action's own rate is what refuses it.
local function act(stage: test.Stage, player: any, action: string, fields: test.Values?): string
	stage:advance(1)
	return ask(stage, player, action, fields)
end

local function say(channel: string, bytes: number): test.Values
	return { channel = channel, text = string.rep("a", bytes), player = "" }
end

local function mail(to: string, bytes: number): test.Values
	return { player = to, text = string.rep("a", bytes), stacks = {} }
end

local function fails(cause: string, attempt: () -> ...any)
	local ok, problem = pcall(attempt)
	assert(not ok and string.find(tostring(problem), cause, 1, true), tostring(problem))
end

test.case("an action reaches 5 m, with 1 m of slack", function(stage)
	local ada = stage:join("Ada")
	local function point(distance_m: number)
		return stage:act(ada, "Point", { at = ada.position + test.vec(distance_m, 0, 0) })
	end
	test.equal(point(5.9).ok, true)
	test.equal(point(6.1).reason, "range")
end)

test.case("a line of chat has 240 bytes, and a mail 500", function(stage)
	local ada = join(stage, 2)[1]
	test.equal(act(stage, ada, "chat.say", say("nearby", 240)), "ok")
	fails("at most 240 bytes", function()
		return act(stage, ada, "chat.say", say("nearby", 241))
	end)
	test.equal(act(stage, ada, "mail.send", mail("P2", 500)), "ok")
	fails("at most 500 bytes", function()
		return act(stage, ada, "mail.send", mail("P2", 501))
	end)
end)

test.case("a player speaks to the world once in 3 s", function(stage)
	local ada = stage:join("Ada")
	test.equal(act(stage, ada, "chat.say", say("world", 1)), "ok")
	stage:advance(1.5)
	test.equal(
		act(stage, ada, "chat.say", say("world", 1)),
		"rate: wait a moment before you speak to everyone"
	)
	test.equal(act(stage, ada, "chat.say", say("world", 1)), "ok")
end)

test.case("the world hears 10 lines a second", function(stage)
	local players = join(stage, 11)
	for _, player in players do
		player:act("chat.say", say("world", 1))
	end
	stage:advance(1)
	test.equal(#stage:events(players[1], "chat.said"), 10)
end)

test.case("a party has 8 members", function(stage)
	local players = join(stage, 9)
	for index = 2, 8 do
		test.equal(act(stage, players[1], "party.invite", { player = `P{index}` }), "ok")
		test.equal(act(stage, players[index], "party.accept", { player = "P1" }), "ok")
	end
	test.equal(
		act(stage, players[1], "party.invite", { player = "P9" }),
		"rules: your party is full"
	)
end)

test.case("a guild has 200 members, and a player 200 friends and 200 blocked", function(stage)
	local ada, bob = stage:join("Ada"), stage:join("Bob")
	test.equal(act(stage, ada, "guild.create", { name = "Many" }), "ok")
	local full = "rules: your list has 200 already"
	for count = 1, 201 do
		local other, named = stage:join(`P{count}`), { player = `P{count}` }
		test.equal(ask(stage, ada, "friends.add", named), if count <= 200 then "ok" else full)
		test.equal(ask(stage, bob, "friends.block", named), if count <= 200 then "ok" else full)
		test.equal(ask(stage, ada, "guild.invite", named), "ok")
		local answer = ask(stage, other, "guild.accept", { player = "Ada" })
		test.equal(answer, if count < 200 then "ok" else "rules: that guild is full")
		stage:leave(other)
	end
end)

test.case("a mailbox holds 100", function(stage)
	local ada = join(stage, 2)[1]
	for _ = 1, 100 do
		test.equal(act(stage, ada, "mail.send", mail("P2", 500)), "ok")
	end
	test.equal(act(stage, ada, "mail.send", mail("P2", 1)), "rules: their mailbox takes no more")
end)

test.case("a guild's name has 24 characters", function(stage)
	local ada = stage:join("Ada")
	test.equal(
		act(stage, ada, "guild.create", { name = string.rep("é", 25) }),
		"rules: a guild's name is up to 24 letters, digits and spaces"
	)
	test.equal(act(stage, ada, "guild.create", { name = string.rep("é", 24) }), "ok")
end)

test.case("the oldest of 21 invitations is forgotten", function(stage)
	local ada = stage:join("Ada")
	for _, player in join(stage, 21) do
		test.equal(stage:act(player, "party.invite", { player = "Ada" }).ok, true)
	end
	test.equal(
		act(stage, ada, "party.accept", { player = "P1" }),
		"rules: they have not invited you"
	)
	test.equal(act(stage, ada, "party.accept", { player = "P2" }), "ok")
end)

test.case("a player has 4 crafts under way", function(stage)
	local ada, plank = stage:join("Ada"), { recipe = "plank", stacks = {} }
	stage:give(ada.avatar, { log = 5 })
	for _ = 1, 4 do
		test.equal(act(stage, ada, "craft.start", plank), "ok")
	end
	test.equal(act(stage, ada, "craft.start", plank), "rules: you are making 4 things already")
end)

test.case("items lie on the ground for an hour", function(stage)
	local ada = stage:join("Ada")
	stage:give(ada.avatar, { log = 1 })
	test.equal(act(stage, ada, "Drop"), "ok")
	stage:restart(3570)
	stage:advance(5)
	test.equal(#stage:all("items.pile"), 1)
	stage:advance(40)
	test.equal(#stage:all("items.pile"), 0)
end)

test.case("a query is cut short at 128 m", function(stage)
	local ada = stage:join("Ada")
	stage:spawn("Mote", ada.position + test.vec(127, 0, 0))
	stage:spawn("Mote", ada.position + test.vec(129, 0, 0))
	test.equal(stage:act(ada, "Look").result, { count = 1 })
end)

test.case("a refusal is cut at 200 bytes", function(stage)
	local ada = stage:join("Ada")
	for _, bytes in { 200, 201 } do
		test.equal(stage:act(ada, "Refuse", { bytes = bytes }).detail, string.rep("a", 200))
	end
end)

test.case("an NPC sees 8 at once", function(stage)
	local watchman = stage:spawn("Watchman", join(stage, 9)[1].position)
	stage:advance(3)
	test.equal(stage:get(watchman, "Seen"), { count = 8 })
end)

test.case("a counter stays at its limit", function(stage)
	local ada = stage:join("Ada")
	for by, total in { [1] = "9007199254740991", [-1] = "-9007199254740991" } do
		for _ = 1, 3 do
			test.equal(act(stage, ada, "Sum", { by = by }), "ok")
		end
		stage:advance(2)
		test.equal(stage:act(ada, "Sum", { by = 0 }).result, { total = total })
	end
end)
