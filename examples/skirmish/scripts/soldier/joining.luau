--!strict
-- A player joins a match, is given a team, starts afresh with each round, and leaves.

local world = require("@throng")
local match = require("../match/state")
local record = require("./record")
local respawn = require("./respawn")
local roster = require("../match/roster")
local soldier = require("./state")

local Soldier, Record = soldier.Soldier, soldier.Record

local CheckRound = world.timer("CheckRound", { every_s = 1 })

local function enter_round(self: world.Entity)
	self:add(Record, { round = match.entity:get(match.Round).number })
	respawn.now(self)
end

-- Until it has a team and a place to stand, a soldier is hidden and out of the fight.
local function stand_down(self: world.Entity)
	self.team, self.visible, self.tangible = nil, "owner", false
	self:get(soldier.Life).pose = "fallen"
	self:add(Record)
end

-- `match.entity` is the match of whichever instance the soldier is in.
local function enlist(self: world.Entity)
	stand_down(self)
	match.entity:send(roster.Enlist, { soldier = self })
end

local function discharge(self: world.Entity)
	if self.team then
		match.entity:send(roster.Discharge, { team = self.team })
		record.withdraw(self)
		stand_down(self)
	end
end

world.on_join(function()
	return Soldier:spawn()
end)

Soldier:on(world.Spawned, enlist)
Soldier:on(world.Arrived, enlist)
Soldier:on(world.Leaving, discharge)
world.on_leave(discharge)

Soldier:on(roster.Enlisted, function(self, enlisted)
	self.team = enlisted.team
	enter_round(self)
end)

Soldier:on(CheckRound, function(self)
	if not self.team or self:get(Record).round == match.entity:get(match.Round).number then
		return
	end
	-- A private match is for one round.
	if self.lobby then
		self:perform("lobby.leave")
	else
		enter_round(self)
	end
end)
