--!strict
-- Short ways to get into the barrow and through it.

local test = require("@throng/test")
local camp = require("./camp")
local wilds = require("./wilds")

type Id = test.Id
type Player = test.Player
type Stage = test.Stage

local barrow = { DOORSTEP = test.vec(250, 0, 247.5) }

--- The nearest of a prefab that a player sees, or the key or the gate with a number.
function barrow.find(player: Player, prefab: string, number: number?): any
	for _, seen in player:nearby(math.huge, { prefab = prefab }) do
		if not number or assert(player:get(seen.id, "Lock")).number == number then
			return seen
		end
	end
	return nil
end

function barrow.await_outside(stage: Stage, player: Player)
	wilds.await(stage, 8, "the survivor is out", function()
		return player:view("lobby").within == nil and not barrow.find(player, "Landing")
	end)
	stage:advance(0.5)
end

function barrow.enter(stage: Stage, player: Player)
	wilds.go(stage, player, barrow.DOORSTEP, 0, 0)
	camp.act(stage, player, "Descend", { portal = wilds.await_sight(stage, player, "Portal").id })
	wilds.await_sight(stage, player, "Hoard")
end

--- Stands a player just before something, on the side that it faces away from.
function barrow.stand_by(stage: Stage, player: Player, prefab: string, number: number?): Id
	local seen = assert(barrow.find(player, prefab, number), prefab)
	stage:move(player.avatar, seen.position + test.vec(0, 0, -1.1):turned(seen.yaw))
	player:steer({ yaw = seen.yaw })
	return seen.id
end

function barrow.take(stage: Stage, player: Player, number: number)
	camp.act(stage, player, "Take", { key = barrow.stand_by(stage, player, "Key", number) })
end

function barrow.unlock(stage: Stage, player: Player, number: number): test.Outcome
	return camp.try(
		stage,
		player,
		"Unlock",
		{ gate = barrow.stand_by(stage, player, "Gate", number) }
	)
end

function barrow.plunder(stage: Stage, player: Player)
	camp.act(stage, player, "Plunder", { hoard = barrow.stand_by(stage, player, "Hoard") })
end

function barrow.climb_out(stage: Stage, player: Player)
	local rope = barrow.find(player, "Rope") or barrow.find(player, "Landing")
	stage:move(player.avatar, rope.position)
	camp.act(stage, player, "Climb", { rope = rope.id })
	barrow.await_outside(stage, player)
end

return barrow
