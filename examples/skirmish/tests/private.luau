--!strict
-- Private matches: getting into one, keeping apart from the open battle, and coming back.

local test = require("@throng/test")

type Player = test.Player
type Stage = test.Stage

local PRIVATE = { lobby = "Private" }

--- The one that a player sees, which is that of its instance.
local function match_of(player: Player): test.Id
	local matches = player:nearby(1000, { prefab = "Match" })
	test.equal(#matches, 1)
	return matches[1].id
end

local function shown(player: Player, component: string): test.Values
	return assert(player:get(match_of(player), component))
end

local function is_in_private(player: Player): boolean
	return player:view("lobby").within ~= nil
end

--- Ada and Ben go to a private match, and Cleo stays. She is red, like Ada before her.
local function split_up(stage: Stage): (Player, Player, Player)
	local ada, ben, cleo = stage:join("Ada"), stage:join("Ben"), stage:join("Cleo")
	stage:advance(1)
	stage:act(ada, "lobby.queue", PRIVATE)
	stage:act(ben, "lobby.queue", PRIVATE)
	stage:advance(3)
	return ada, ben, cleo
end

test.case("a queue of two becomes a match, with teams chosen afresh", function(stage)
	local ada, ben, cleo = stage:join("Ada"), stage:join("Ben"), stage:join("Cleo")
	stage:advance(1)
	test.equal(cleo.team, ada.team)
	stage:act(ada, "lobby.queue", PRIVATE)
	stage:advance(1)
	test.equal({ is_in_private(ada), ada:view("lobby").waiting_for }, { false, "Private" })

	stage:act(cleo, "lobby.queue", PRIVATE)
	stage:advance(3)
	test.equal(
		{ is_in_private(ada), is_in_private(ben), is_in_private(cleo) },
		{ true, false, true }
	)
	test.equal(match_of(ada), match_of(cleo))
	test.equal(shown(ada, "Roster").teams, { red = 1, blue = 1 })
	test.equal(shown(ben, "Roster").teams, { red = 0, blue = 1 })
	for _, player in { ada, cleo } do
		test.equal(assert(player:get(player.avatar, "Life")).pose, "ready")
		test.equal(player.position.z < 120, player.team == "red")
	end
end)

test.case("a leader takes the party into a match, and out again", function(stage)
	local ada, ben = stage:join("Ada"), stage:join("Ben")
	stage:advance(1)
	local open = match_of(ada)
	test.equal(stage:act(ada, "lobby.open", PRIVATE).reason, "rules")
	stage:advance(1)
	stage:act(ada, "party.invite", { player = "Ben" })
	stage:act(ben, "party.accept", { player = "Ada" })
	test.equal(stage:act(ada, "lobby.open", PRIVATE).ok, true)
	stage:advance(3)
	assert(match_of(ben) ~= open, "Ben went along")
	test.equal(match_of(ben), match_of(ada))

	stage:act(ada, "lobby.leave")
	stage:advance(2)
	test.equal({ match_of(ada), match_of(ben) }, { open, open })
	test.equal(shown(ben, "Roster").teams, { red = 1, blue = 1 })
end)

test.case("a match keeps its own score and leaders", function(stage)
	local ada, _, cleo = split_up(stage)
	local point = ada:nearby(1000, { prefab = "Point" })[1].id
	stage:set(point, "Control", { owner = "blue", lean = -100 })
	stage:send(ada.avatar, "Reward", { deed = "capture" })
	stage:advance(3)
	test.near(shown(ada, "Score").teams.blue, 3, 1)
	test.equal(shown(ada, "Leaders").rows[1].name, "Ada")
	test.equal(shown(cleo, "Score").teams, { red = 0, blue = 0 })
	test.equal(shown(cleo, "Leaders").rows, {})
end)

test.case("the end of its round sends everyone back, with their careers", function(stage)
	local ada, ben, cleo = split_up(stage)
	stage:send(ada.avatar, "Reward", { deed = "capture" })
	stage:advance(0.5)
	stage:set(match_of(ada), "Score", { teams = { red = 1, blue = 2 }, left_s = 1 })
	stage:advance(2)
	test.equal({ shown(ben, "Round").winner, shown(cleo, "Round").winner }, { "blue", "undecided" })

	stage:advance(12)
	test.equal({ match_of(ada), match_of(ben) }, { match_of(cleo), match_of(cleo) })
	test.equal(shown(cleo, "Roster").teams, { red = 2, blue = 1 })
	test.equal(assert(ada:get(ada.avatar, "Record")).score, 0)
	test.equal(assert(ada:get(ada.avatar, "Career")).score, 150)

	stage:advance(5)
	test.equal(#stage:all("Match"), 1)
end)

test.case("one who leaves a match while fallen is back on its feet", function(stage)
	local ada, ben, cleo = split_up(stage)
	stage:advance(1)
	stage:send(ada.avatar, "Hurt", { damage = 100, cause = "barrel" })
	stage:advance(0.5)
	test.equal(assert(ada:get(ada.avatar, "Life")).pose, "fallen")
	stage:act(ada, "lobby.leave")
	stage:advance(2)
	test.equal(match_of(ada), match_of(cleo))
	test.equal(assert(ada:get(ada.avatar, "Life")).pose, "ready")
	test.equal(shown(ben, "Roster").teams[assert(ben.team)], 1)
	test.equal(shown(ben, "Roster").teams.red + shown(ben, "Roster").teams.blue, 1)
end)
