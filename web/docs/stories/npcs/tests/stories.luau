--!strict
-- What docs/npcs.md says of its samples, in the world that `throng new` makes.

local test = require("@throng/test")

local CENTRE_M = 100

local function near_centre(stage: test.Stage, x: number, z: number): test.Vec
	return stage:ground(CENTRE_M + x, CENTRE_M + z)
end

local function apart_m(stage: test.Stage, entity: test.Id, at: test.Vec): number
	return (assert(stage:position(entity)) - at):level():length()
end

--- Lets time pass until something is so, and fails if that takes too long.
local function await(stage: test.Stage, what: string, seconds: number, is_so: () -> boolean)
	for _ = 1, 2 * seconds do
		if is_so() then
			return
		end
		stage:advance(0.5)
	end
	error(`{what} did not happen in {seconds} s`)
end

test.case("the guard strolls about its post, and chases whoever it sees", function(stage)
	local ada, guard, post = stage:join("Ada"), stage:all("Guard")[1], near_centre(stage, 30, 0)
	stage:move(ada.avatar, near_centre(stage, -15, 0))
	await(stage, "a stroll", 20, function()
		return apart_m(stage, guard, post) > 2
	end)
	assert(apart_m(stage, guard, post) < 11)

	local seen = assert(ada:see(guard))
	local ahead = seen.position + test.vec(0, 0, 12):turned(seen.yaw)
	stage:move(ada.avatar, stage:ground(ahead.x, ahead.z))
	await(stage, "the chase", 6, function()
		return apart_m(stage, guard, ada.position) < 2.5
	end)
end)

test.case("the carter goes to and fro", function(stage)
	stage:move(stage:join("Ada").avatar, near_centre(stage, 0, -25))
	local carter = stage:all("Carter")[1]
	local near, far = near_centre(stage, 0, 0), near_centre(stage, 40, 10)
	for _, stop in { near, far, near } do
		await(stage, "a stop", 40, function()
			return apart_m(stage, carter, stop) < 2
		end)
	end
end)

test.case("the woodcutter takes an axe, chops three logs and brings them back", function(stage)
	stage:move(stage:join("Ada").avatar, near_centre(stage, -20, -10))
	local woodcutter = stage:all("Woodcutter")[1]
	local function has_logs(count: number)
		return function()
			return assert(stage:get(woodcutter, "Hands")).logs == count
		end
	end
	await(stage, "chopping", 40, has_logs(3))
	test.equal(stage:get(woodcutter, "Hands"), { axe = true, logs = 3 })
	assert(apart_m(stage, woodcutter, near_centre(stage, -30, 20)) < 3)
	await(stage, "unloading", 30, has_logs(0))
	assert(apart_m(stage, woodcutter, near_centre(stage, -10, 0)) < 1.5)
end)

test.case("rabbits appear in a group, and not before a player's eyes", function(stage)
	local ada = stage:join("Ada")
	await(stage, "spawning", 30, function()
		return #stage:all("Rabbit") > 0
	end)
	local rabbits = stage:all("Rabbit")
	assert(#rabbits >= 3 and #rabbits <= 6, `{#rabbits} came`)
	for _, rabbit in rabbits do
		local at = assert(stage:position(rabbit))
		-- It may have had half a second to run.
		assert(apart_m(stage, rabbit, ada.position) > 39 or ada:blocked(ada.eye, at))
	end
end)
