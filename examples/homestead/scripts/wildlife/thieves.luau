--!strict
-- By night a thief creeps up on a survivor who is alone, snatches a handful and runs. One blow makes
-- it give that back.

local world = require("@throng")
local beasts = require("./beasts")
local day = require("../day")
local goods = require("../goods")
local health = require("../combat/health")
local hints = require("../survivor/hints")
local places = require("../places")
local safety = require("./safety")
local survivor = require("../survivor/state")

local field = world.field

type Facts = { mark: world.Entity?, threat: world.Entity? }

local CREEP_M_PER_S, RUN_M_PER_S = 3.4, 4.6
local SNATCH_M, WARY_M, AWAY_M = 2.2, 15, 60
local HANDFUL = 5

local item_field, count_field = field.text(24), field.int(0, HANDFUL)
local Swag = world.component(
	"Swag",
	{ from = field.entity(), item = item_field, count = count_field, is_done = field.bool() },
	{ visible = "nobody" }
)
local Thief = world.prefab("Thief", {
	extends = beasts.Beast,
	components = { Swag },
	walker = { speed_m_per_s = 1.6 },
	senses = { sight_m = 40, sight_degrees = 300, memory_s = 6 },
	look = { model = "models/thief.glb" },
})

local Snatch = world.message("Snatch", { by = field.entity() })
local Snatched = world.message("Snatched", { item = item_field, count = count_field })
local Restored = world.message("Restored", { item = item_field, count = count_field })
local Robbed = world.event(
	"Robbed",
	{},
	{ effects = { { kind = "sound", sound = "sounds/snatch.wav" } } }
)

local function look_about(self: world.Entity): Facts
	local seen, is_done = self:sees(survivor.Survivor), self:get(Swag).is_done
	if not (seen and seen.present and health.is_up(seen)) then
		return {}
	elseif
		not is_done
		and day.part() == "night"
		and safety.is_wild(seen.position)
		and not safety.is_protected(seen)
	then
		return { mark = seen }
	end
	return {
		threat = if is_done or places.apart_m(self.position, seen.position) < WARY_M
			then seen
			else nil,
	}
end

Thief:mind({
	facts = look_about,
	plans = {
		{ when = { mark = true }, steps = { "creep", "snatch" } },
		{ when = { threat = true }, steps = { "slip_away" } },
		{ steps = { "prowl" } },
	},
	tasks = {
		creep = function(self: world.Entity, facts: Facts)
			self:walk({ pursue = facts.mark, within_m = 0.8, speed_m_per_s = CREEP_M_PER_S })
		end,
		snatch = function(self: world.Entity, facts: { mark: world.Entity })
			if places.apart_m(self.position, facts.mark.position) <= SNATCH_M then
				facts.mark:send(Snatch, { by = self })
				self:add(Swag, { from = facts.mark, is_done = true })
			end
		end,
		slip_away = function(self: world.Entity, facts: Facts)
			self:walk({ flee = facts.threat, within_m = AWAY_M, speed_m_per_s = RUN_M_PER_S })
		end,
		prowl = function(self: world.Entity)
			self:walk({ wander = self.home, within_m = AWAY_M, pause_s = 2 })
		end,
	},
})

survivor.Survivor:on(Snatch, function(self, snatch: { by: world.Entity? })
	local best: world.Stack? = nil
	for _, stack in self:stacks() do
		local is_loose = assert(world.item(stack.item)).stack > 1
		if
			is_loose
			and (
				not best
				or stack.item == "coin"
				or (best.item ~= "coin" and stack.count > best.count)
			)
		then
			best = stack
		end
	end
	if best and snatch.by then
		local count = math.min(best.count, HANDFUL)
		self:transact({ consume = { [best.item] = count } })
		snatch.by:send(Snatched, { item = best.item, count = count })
		hints.show(self, `Thief! It has {count} of your {goods.label(best.item)}`)
		self:emit(Robbed)
	end
end)

Thief:on(Snatched, function(self, snatched)
	local swag = self:get(Swag)
	swag.item, swag.count = snatched.item, snatched.count
end)

-- Whoever strikes it, the swag goes to the one who was robbed.
Thief:on(health.Hurt, function(self)
	local swag = self:get(Swag)
	if swag.from and swag.count > 0 then
		swag.from:send(Restored, { item = swag.item, count = swag.count })
	end
	self:add(Swag, { is_done = true })
end)

survivor.Survivor:on(Restored, function(self, restored)
	local tag = `You have your {goods.label(restored.item)} back`
	self:transact({ create = { [restored.item] = restored.count }, tag = tag })
end)

Thief:on(world.timer("Skulk", { every_s = 5 }), function(self)
	if day.part() ~= "night" and not self:sees() then
		self:despawn()
	end
end)

return { Thief = Thief }
