--!strict
-- Brings a soldier back, shielded for a moment, at a camp or at a point that its team holds.

local world = require("@throng")
local point = require("../things/point")
local post = require("../things/post")
local sights = require("./sights")
local soldier = require("./state")
local teams = require("../teams")
local town = require("../map/town")
local tuning = require("../tuning")

local Soldier, Life = soldier.Soldier, soldier.Life

local Respawn = world.timer("Respawn")
local ShieldEnds = world.timer("ShieldEnds")

local FORWARD_CHANCE = 0.65

local function choose_post(team: string): world.Entity
	local held = {}
	for _, each in town.points do
		local control = each:get(point.Control)
		if control.owner == team and not control.threatened then
			table.insert(held, each)
		end
	end
	local posts = if #held > 0 and world.random() < FORWARD_CHANCE then held else town.camps[team]
	return posts[world.random(#posts)]
end

local respawn = {}

-- The post may be beyond this handler's reach, so it is the post that looks for a safe spot.
function respawn.now(self: world.Entity)
	self:stop(Respawn)
	if self.team then
		choose_post(self.team):send(post.Muster, { soldier = self, team = self.team })
	end
end

function respawn.later(self: world.Entity)
	self:start(Respawn, tuning.soldier.respawn_s)
end

Soldier:on(Respawn, respawn.now)

Soldier:on(post.Deploy, function(self, deploy)
	-- It has left that post's match, and has no team yet in the next.
	if not self.team then
		return
	end
	if self.vehicle then
		self:alight()
	end
	self.position, self.yaw = deploy.at, teams.yaw_to_enemy(self.team)
	self.visible, self.tangible = tuning.soldiers_visible, true
	sights.hold(self, self:holds(sights.Aim))
	soldier.restock(self)
	self:get(soldier.Ammo).rounds = tuning.rifle.magazine
	self:add(soldier.Attackers)
	self:get(Life).shielded = true
	self:start(ShieldEnds, tuning.soldier.shield_s)
end)

Soldier:on(ShieldEnds, function(self)
	self:get(Life).shielded = false
end)

return respawn
