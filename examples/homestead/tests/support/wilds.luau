--!strict
-- Sets the scene for tests of beasts, and waits on what they do.

local test = require("@throng/test")

type Id = test.Id
type Player = test.Player
type Stage = test.Stage

local wilds = { DEN = test.vec(320, 0, 160), MEADOW = test.vec(130, 0, -10) }

--- Lets time pass until something holds, and fails if it has not within some seconds.
function wilds.await(stage: Stage, seconds: number, what: string, holds: () -> any)
	for _ = 1, seconds * 4 do
		if holds() then
			return
		end
		stage:advance(0.25)
	end
	assert(holds(), `after {seconds} s, it is not so that {what}`)
end

--- The nearest of a prefab that a player sees.
function wilds.find(player: Player, prefab: string): any
	return player:nearby(math.huge, { prefab = prefab, limit = 1 })[1]
end

function wilds.await_sight(stage: Stage, player: Player, prefab: string): any
	wilds.await(stage, 5, `a {prefab} is in view`, function()
		return wilds.find(player, prefab)
	end)
	return wilds.find(player, prefab)
end

function wilds.health(stage: Stage, entity: Id): number
	return assert(stage:get(entity, "Health")).points
end

function wilds.apart_m(stage: Stage, entity: Id, at: test.Vec): number
	return (assert(stage:position(entity)) - at):level():length()
end

function wilds.go(stage: Stage, player: Player, place: test.Vec, x: number, z: number)
	stage:move(player.avatar, stage:ground(place.x + x, place.z + z))
end

--- Waits just out of sight of the den or the meadow, and gives the group that comes there.
function wilds.watch(stage: Stage, player: Player, place: test.Vec, prefab: string): { Id }
	wilds.go(stage, player, place, -85, 0)
	wilds.await(stage, 10, `a {prefab} has come`, function()
		return #stage:all(prefab) > 0
	end)
	stage:advance(0.5)
	return stage:all(prefab)
end

function wilds.leader_of(stage: Stage, pack: { Id }): Id
	for _, wolf in pack do
		if assert(stage:get(wolf, "Rank")).name == "leader" then
			return wolf
		end
	end
	error("the pack has no leader")
end

--- Has a survivor fell a beast, without the fight.
function wilds.fell(stage: Stage, player: Player, beast: Id)
	stage:send(beast, "Hurt", { by = player.avatar, points = 100 })
	stage:advance(0.3)
end

return wilds
