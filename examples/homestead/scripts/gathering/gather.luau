--!strict
-- A survivor asks a source for some of its stock, and the answer wears the tool and fills the bag.

local world = require("@throng")
local kinds = require("./kinds")
local sources = require("./sources")
local survivor = require("../survivor/state")
local vigour = require("../survivor/vigour")

local field = world.field

-- Wolves come to see, and deer make off.
local HEARD_M = 35

local Gathered = world.event("Gathered", { source = field.entity() }, {
	range_m = 20,
	effects = {
		{ kind = "burst", at = "source", colour = "#e3c28c", size_m = 0.6 },
		{ kind = "sound", at = "source", sound = "sounds/knock.wav" },
	},
})
local Gather = world.action("Gather", { source = field.entity() }, {
	targets = { sources.Source },
	range_m = 3,
	cooldown_s = 0.5,
	key = "E",
	repeats = true,
	prompt = "Gather",
})

survivor.Survivor:on(Gather, function(self, gather)
	local source: world.Entity = gather.source or world.refuse("There is nothing to gather")
	local tool = kinds[source.prefab.name].tool
	if source:get(sources.Stock).spent then
		world.refuse("Nothing is left. Come back later")
	elseif tool and self:count(tool.role) == 0 then
		world.refuse(tool.missing)
	end
	source:send(sources.Harvest, { by = self })
	self:emit(Gathered, { source = source })
	self:noise("work", HEARD_M)
end)

survivor.Survivor:on(sources.Yield, function(self, yield)
	local kind = kinds[yield.kind]
	local count = if vigour.spend(self) then 2 else 1
	self:transact({
		wear = if kind.tool then { [kind.tool.role] = 1 } else nil,
		create = { [kind.item] = count },
		tag = `+{count} {kind.item}`,
	})
end)
