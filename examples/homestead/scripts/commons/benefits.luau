--!strict
-- What a well, a workshop and a market do for those near. A warehouse is a store that is open to all.

local world = require("@throng")
local board = require("../notices/board")
local body = require("../survivor/body")
local folk = require("../village/folk")
local hints = require("../survivor/hints")
local kinds = require("./kinds")
local sites = require("./sites")
local structures = require("../building/structures")
local survivor = require("../survivor/state")

local Trader = world.prefab("Trader", {
	extends = folk.Villager,
	saved = true,
	look = { model = "models/trader.glb", animation = "Manner.clip" },
})

local Drink = world.action("Drink", { well = world.field.entity() }, {
	targets = { kinds.by_name.well.prefab },
	range_m = 2.5,
	cooldown_s = 3,
	key = "E",
	prompt = "Drink",
})

survivor.Survivor:on(Drink, function(self)
	body.refresh(self)
	hints.show(self, "Cold and clear")
end)

--- Has a building set things out in a row before its door, when it opens.
local function furnish(name: string, prefabs: { world.Prefab })
	local kind = kinds.by_name[name]
	kind.prefab:on(sites.Opened, function(self)
		for index, prefab in prefabs do
			local along_m = (index - (#prefabs + 1) / 2) * 3
			local at = self.position + world.vec(along_m, 0, kind.size.z / 2 + 2):turned(self.yaw)
			prefab:spawn({ at = world.ground(at.x, at.z), yaw = self.yaw })
		end
		sites.cheer(self)
	end)
end

local kits = structures.kits
furnish("workshop", { kits.loom.prefab, kits.workbench.prefab, kits.kiln.prefab })
furnish("market", { Trader, board.Board })
