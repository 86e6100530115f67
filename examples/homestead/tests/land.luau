--!strict
-- The endless land: what grows on it, and digging it.

local test = require("@throng/test")
local camp = require("./support/camp")

--- Takes a player far from the village, and gives the nearest object of a kind there.
local function find(stage: test.Stage, player: test.Player, kind: string)
	stage:move(player.avatar, stage:ground(-600, 900))
	stage:advance(2)
	return assert(player:objects(100, kind)[1], kind)
end

local function stand_by(stage: test.Stage, player: test.Player, at: test.Vec, away_m: number)
	stage:move(player.avatar, stage:ground(at.x, at.z - away_m))
	player:steer({ yaw = 0 })
	stage:advance(1)
end

local function is_object(player: test.Player, kind: string, at: test.Vec): boolean
	for _, object in player:objects(60, kind) do
		if (object.at - at):level():length() < 0.1 then
			return true
		end
	end
	return false
end

test.case("a felled tree is a stump, then a tree, and once alone an object", function(stage)
	local ada = stage:join("Ada")
	local tree = find(stage, ada, "oak")
	stand_by(stage, ada, tree.at, 1.5)
	local oak = ada:nearby(2, { prefab = "Oak" })[1].id
	camp.give(stage, ada, { axe = 1 })
	stage:set(oak, "Taken", { times = 4 })
	camp.act(stage, ada, "Gather", { source = oak })
	stand_by(stage, ada, tree.at, 30)
	camp.skip(stage, 60)
	test.equal(ada:get(oak, "Growth"), { clip = "spent" })
	assert(not is_object(ada, "oak", tree.at))

	stand_by(stage, ada, tree.at, 1.5)
	camp.skip(stage, 60)
	camp.skip(stage, 5)
	test.equal(ada:get(oak, "Growth"), { clip = "whole" })
	stand_by(stage, ada, tree.at, 30)
	camp.skip(stage, 5)
	assert(not ada:see(oak) and is_object(ada, "oak", tree.at))
end)

--- Stands a player on the bank round the clearing, and gives the ground 4 m ahead.
local function face_slope(stage: test.Stage, player: test.Player): () -> test.Vec
	camp.stand(stage, player, 0, 20)
	return function()
		return camp.spot(stage, 0, 24)
	end
end

test.case("a spade levels a slope for good, but not the village or a floor", function(stage)
	local ada = stage:join("Ada")
	camp.give(stage, ada, { spade = 1 })
	camp.use(stage, ada, "spade")
	test.equal(camp.last_hint(stage, ada), "This is too near the village")
	camp.stand(stage, ada, 0, 0)
	camp.beside(stage, "Workbench")
	camp.use(stage, ada, "spade")
	test.equal(camp.last_hint(stage, ada), "That would undermine something")

	local ahead = face_slope(stage, ada)
	local flax = stage:spawn("Flax", ahead())
	local feet_m = ada.position.y
	assert(math.abs(ahead().y - feet_m) > 0.3)
	local uses = camp.stack(ada, "spade").durability
	camp.use(stage, ada, "spade")
	test.equal(camp.stack(ada, "spade").durability, uses - 1)
	test.near(assert(stage:position(flax)).y, feet_m, 0.05)

	stage:restart()
	stage:advance(1)
	test.near(ahead().y, feet_m, 0.05)
end)

test.case("nobody digs the ground from under another", function(stage)
	local ada, _ben = camp.join(stage, "Ada", 0, -4), camp.join(stage, "Ben", 0, 2)
	camp.give(stage, ada, { spade = 1 })
	camp.use(stage, ada, "spade")
	test.equal(camp.last_hint(stage, ada), "Someone is in the way")
end)
