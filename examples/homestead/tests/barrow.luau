--!strict
-- The dungeon: its instances, its keys and gates, its rats and its hoard.

local test = require("@throng/test")
local barrow = require("./support/barrow")
local camp = require("./support/camp")
local wilds = require("./support/wilds")

--- How far a player gets in a second.
local function walk_on(stage: test.Stage, player: test.Player): number
	local from = assert(stage:position(player.avatar))
	player:steer({ forward = 1, jump = true })
	stage:advance(1)
	player:steer({ forward = 0, jump = false })
	return wilds.apart_m(stage, player.avatar, from)
end

test.case("a gate bars the way until its own key is found, on each visit", function(stage)
	local ada = stage:join("Ada")
	barrow.enter(stage, ada)
	local rope = barrow.find(ada, "Landing").position + test.vec(0, 1, 0)
	assert(not ada:blocked(rope, ada.eye), "with this seed, `places.HALLS` is in a wall")
	test.equal(barrow.unlock(stage, ada, 1).detail, "It needs the copper key")
	assert(walk_on(stage, ada) < 0.8)

	barrow.take(stage, ada, 1)
	test.equal(barrow.unlock(stage, ada, 2).detail, "It needs the silver key")
	assert(barrow.unlock(stage, ada, 1).ok and walk_on(stage, ada) > 1.8)

	barrow.climb_out(stage, ada)
	assert(wilds.apart_m(stage, ada.avatar, barrow.DOORSTEP) < 0.5)
	barrow.enter(stage, ada)
	test.equal(barrow.unlock(stage, ada, 1).detail, "It needs the copper key")
end)

test.case("a party shares its halls, keys and hoard, and a stranger has its own", function(stage)
	local ada, ben, cy = stage:join("Ada"), stage:join("Ben"), stage:join("Cy")
	camp.band(stage, ada, ben)
	barrow.enter(stage, ada)
	wilds.await_sight(stage, ben, "Hoard")
	barrow.enter(stage, cy)
	assert(ada:see(ben.avatar) and not ada:see(cy.avatar))

	barrow.take(stage, ada, 1)
	assert(barrow.unlock(stage, ben, 1).ok and not barrow.unlock(stage, cy, 1).ok)

	local hoard = barrow.stand_by(stage, ada, "Hoard")
	barrow.stand_by(stage, ben, "Hoard")
	assert(ada:act("Plunder", { hoard = hoard }))
	assert(ben:act("Plunder", { hoard = hoard }))
	stage:advance(1)
	test.equal(#stage:all("OpenHoard"), 1)
	assert(stage:count(ada.avatar, "coin") >= 8 and stage:count(ben.avatar, "coin") >= 8)
	assert(stage:count(cy.avatar, "coin") == 0 and not barrow.find(ada, "Hoard"))
end)

test.case("no blow goes through a gate, and fainting leads out of the barrow", function(stage)
	local ada = stage:join("Ada")
	barrow.enter(stage, ada)
	local gate, rat = barrow.find(ada, "Gate", 1), barrow.find(ada, "Rat").id
	barrow.stand_by(stage, ada, "Gate", 1)
	stage:move(rat, gate.position + test.vec(0, 0, 0.7):turned(gate.yaw))
	test.equal(camp.try(stage, ada, "Strike", { beast = rat }).detail, "Something is in the way")

	stage:set(ada.avatar, "Health", { points = 5 })
	stage:move(ada.avatar, assert(stage:position(rat)))
	wilds.await(stage, 10, "she is on the green", function()
		return wilds.apart_m(stage, ada.avatar, stage:ground(128, 128)) < 10
	end)
	test.equal(ada:view("lobby").within, nil)
end)
