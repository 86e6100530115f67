--!strict
-- A survivor asks a source for some of its stock, and the answer wears the tool and fills the bag.

local world = require("@throng")
local cart = require("../building/cart")
local goods = require("../goods")
local health = require("../combat/health")
local kinds = require("./kinds")
local places = require("../places")
local sources = require("./sources")
local survivor = require("../survivor/state")
local work = require("../survivor/work")

local field = world.field

-- Wolves come to see, and deer make off.
local HEARD_M = 35
-- The chance of a second one, by ring.
local PLENTY: { [string]: number } = { near = 0, middle = 0.3, far = 0.7 }
-- What is this bulky goes straight into a cart that is being pulled.
local HEAVY = 1.5

local function noise(name: string, sound: string): world.Event<any>
	return world.event(name, { source = field.entity() }, {
		range_m = 20,
		effects = {
			{ kind = "burst", at = "source", colour = "#e3c28c", size_m = 0.6 },
			{ kind = "sound", at = "source", sound = `sounds/{sound}.wav` },
		},
	})
end

local NOISES: { [string]: world.Event<any> } = {
	none = noise("Rustled", "rustle"),
	axe = noise("Chopped", "chop"),
	pick = noise("Mined", "mine"),
}

local Gather = world.action("Gather", { source = field.entity() }, {
	targets = { sources.Source },
	range_m = 3,
	cooldown_s = 0.5,
	cost = work.cost(3),
	key = "E",
	repeats = true,
	prompt = "Gather",
})

survivor.Survivor:on(Gather, function(self, gather)
	health.must_be_up(self)
	local source: world.Entity = gather.source or world.refuse("There is nothing to gather")
	local tool = kinds.by_prefab[source.prefab.name].tool
	if source:get(sources.Stock).spent then
		world.refuse("Nothing is left. Come back later")
	elseif tool and self:count(tool.role) == 0 then
		world.refuse(`You need a sound {tool.shown}`)
	end
	local shown = if tool then tool.shown else "none"
	source:send(sources.Harvest, { by = self })
	work.swing(self, shown)
	self:emit(NOISES[shown], { source = source })
	self:noise("work", HEARD_M)
end)

survivor.Survivor:on(sources.Yield, function(self, yield)
	local kind, ring = kinds.by_prefab[yield.kind], places.ring(self.position)
	local deal: world.Transaction = { wear = if kind.tool then { [kind.tool.role] = 1 } else nil }
	if kind.loot then
		deal.loot, deal.tag = `{kind.gives}_{ring}`, "Your finds are in your bag"
	else
		local count = if world.random() < PLENTY[ring] then 2 else 1
		deal.create, deal.tag = { [kind.gives] = count }, `+{count} {goods.label(kind.gives)}`
		deal.to = if assert(world.item(kind.gives)).bulk >= HEAVY then cart.pulled(self) else nil
		self:progress("gathered")
	end
	self:transact(deal)
end)
