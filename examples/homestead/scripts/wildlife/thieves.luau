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
local Snatched =
	world.message("Snatched", { from = field.entity(), item = item_field, count = count_field })
local Robbed = world.event(
	"Robbed",
	{},
	{ effects = { { kind = "sound", sound = "sounds/snatch.wav" } } }
)

local function look_about(self: world.Entity): Facts
	local seen, is_done = self:sees(survivor.Survivor), self:get(Swag).is_done
	if not (seen and seen.present and health.is_up(seen)) then
		return {}
	end
	local is_exposed = safety.is_wild(seen.position) and not safety.is_protected(seen)
	if is_exposed and day.part() == "night" and not is_done then
		return { mark = seen }
	end
	local is_wary = is_done or places.apart_m(self.position, seen.position) < WARY_M
	return { threat = if is_wary then seen else nil }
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
				self:get(Swag).is_done = true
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

--- Coins, or else the biggest stack. Never a tool or a kit.
local function most_tempting(self: world.Entity): world.Stack?
	local best: world.Stack?, most = nil, 0
	for _, stack in self:stacks() do
		local appeal = if stack.item == "coin" then math.huge else stack.count
		if appeal > most and assert(world.item(stack.item)).stack > 1 then
			best, most = stack, appeal
		end
	end
	return best
end

survivor.Survivor:on(Snatch, function(self, snatch: { by: world.Entity? })
	local stack = most_tempting(self)
	if stack and snatch.by then
		local count = math.min(stack.count, HANDFUL)
		self:transact({ consume = { [stack.item] = count } })
		snatch.by:send(Snatched, { from = self, item = stack.item, count = count })
		hints.show(self, `Thief! It has {count} of your {goods.label(stack.item)}`)
		self:emit(Robbed)
	end
end)

Thief:on(Snatched, function(self, snatched)
	self:add(
		Swag,
		{ from = snatched.from, item = snatched.item, count = snatched.count, is_done = true }
	)
end)

-- Whoever strikes it, the swag goes to the one who was robbed.
Thief:on(health.Hurt, function(self)
	local swag = self:get(Swag)
	if swag.from then
		self:transact({ create = { [swag.item] = swag.count }, to = swag.from })
		swag.from:send(hints.Tell, { text = `You have your {goods.label(swag.item)} back` })
	end
	self:add(Swag, { is_done = true })
end)

Thief:on(world.timer("Skulk", { every_s = 5 }), function(self)
	if day.part() ~= "night" and not self:sees() then
		self:despawn()
	end
end)

return { Thief = Thief }
