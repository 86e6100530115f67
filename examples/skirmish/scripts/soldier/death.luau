--!strict
-- A soldier falls: it lies still, those who brought it down are paid, and everyone hears of it.

local world = require("@throng")
local damage = require("../weapons/damage")
local feed = require("../match/feed")
local match = require("../match/state")
local record = require("./record")
local respawn = require("./respawn")
local soldier = require("./state")
local tuning = require("../tuning")

local field = world.field

local Fell = world.event("Fell", {
	killer = field.text(48),
	cause = field.enum(damage.CAUSES),
	respawn_s = field.number(0, 60, 0.1),
})

local function lie_down(self: world.Entity)
	if self.vehicle then
		self:alight()
	end
	self.speed_scale, self.tangible = 0, false
	self:get(soldier.Life).pose = "fallen"
	-- With nothing to pay a cost from, the player's own client knows not to show a shot.
	self:add(soldier.Ammo)
end

local function fall(self: world.Entity, hurt: damage.Hurt)
	local killer = if hurt.by ~= self then hurt.by else nil
	local killer_name = killer and killer.present and killer.name or ""
	local name = self.name or ""
	local helper = self:get(soldier.Attackers).earlier

	lie_down(self)
	record.count_death(self)
	respawn.later(self)

	if killer and killer.present then
		-- The engine records where soldiers die. This maps where they are shot from.
		local range_m = (killer.position - self.position):length()
		world.record("killed_from", { at = killer.position, value = range_m, detail = hurt.cause })
	end
	if killer then
		killer:send(record.Reward, { deed = "kill", subject = name })
	end
	if helper then
		helper:send(record.Reward, { deed = "assist", subject = name })
	end
	self:tell(
		Fell,
		{ killer = killer_name, cause = hurt.cause, respawn_s = tuning.soldier.respawn_s }
	)
	match.entity:send(feed.Report, {
		killer = killer_name,
		victim = name,
		victim_team = assert(self.team),
		cause = hurt.cause,
	})
end

return { fall = fall }
