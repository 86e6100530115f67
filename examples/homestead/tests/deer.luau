--!strict
-- Herds: grazing, fleeing, being hunted, and where they come from.

local test = require("@throng/test")
local camp = require("./support/camp")
local wilds = require("./support/wilds")

local function fright_of(stage: test.Stage, deer: test.Id): test.Id?
	return assert(stage:get(deer, "Fright")).of
end

test.case("a herd grazes together, and all run from what a few have seen", function(stage)
	local ada = stage:join("Ada")
	local herd = wilds.watch(stage, ada, wilds.MEADOW, "Deer")
	wilds.go(stage, ada, wilds.MEADOW, -45, 0)
	stage:advance(4)
	assert(#herd >= 4 and #stage:all("Deer") <= 6)
	local first = assert(stage:position(herd[1]))
	for _, deer in herd do
		assert(wilds.apart_m(stage, deer, first) < 14 and not fright_of(stage, deer))
	end

	wilds.go(stage, ada, first, -12, 0)
	stage:advance(5)
	test.equal(ada:nearby(22, { prefab = "Deer" }), {})
end)

test.case("a deer shies from gathering, but lets one who crouches come near", function(stage)
	local ada = camp.join(stage, "Ada")
	local stones = camp.beside(stage, "Stones")
	local shy = stage:spawn("Deer", camp.spot(stage, 0, 20))
	camp.act(stage, ada, "Gather", { source = stones })
	stage:advance(3)
	assert(wilds.apart_m(stage, shy, ada.position) > 25 and not fright_of(stage, shy))

	camp.give(stage, ada, { axe = 1 })
	ada:steer({ crouch = true })
	stage:advance(0.3)
	local deer = stage:spawn("Deer", camp.spot(stage, 0, -6))
	stage:advance(1)
	test.equal(fright_of(stage, deer), nil)
	stage:move(deer, camp.spot(stage, 0, -2.8))
	camp.act(stage, ada, "Strike", { beast = deer })
	test.equal(stage:count(ada.avatar, "venison"), 1)
end)

test.case("a wolf runs a deer down, and then leaves a lone survivor be", function(stage)
	local ada = camp.join(stage, "Ada", -30, 0)
	local deer = stage:spawn("Deer", camp.spot(stage, 0, 4))
	local wolf = stage:spawn("Wolf", camp.spot(stage, 0, -4))
	wilds.await(stage, 40, "the deer has fallen", function()
		return not stage:position(deer)
	end)
	wilds.go(stage, ada, assert(stage:position(wolf)), 1.5, 0)
	stage:advance(1.5)
	test.equal(assert(stage:get(wolf, "Manner")).clip, "lie")
end)

test.case("no beast comes near the village, and far out they keep to their caps", function(stage)
	local ada = stage:join("Ada")
	local function count_near(prefab: string, radius_m: number): number
		local count = 0
		for _, beast in stage:all(prefab) do
			count += if wilds.apart_m(stage, beast, ada.position) < radius_m then 1 else 0
		end
		return count
	end
	stage:advance(6)
	test.equal(count_near("Deer", 100) + count_near("Wolf", 100), 0)

	stage:move(ada.avatar, stage:ground(-600, 900))
	stage:advance(15)
	local deer, wolves = count_near("Deer", 300), count_near("Wolf", 300)
	assert(deer >= 4 and deer <= 8 and wolves >= 3 and wolves <= 4, `{deer} deer, {wolves} wolves`)
end)
