--!strict
-- The work that everyone shares: supplies given to the ruined beacon raise it, and then feed it.

local world = require("@throng")
local goods = require("../goods")
local hints = require("../survivor/hints")
local reputation = require("../standing/reputation")
local survivor = require("../survivor/state")
local tower = require("./tower")

local field = world.field

local GOAL = 2000
local ARMFUL = 10
local WORTH_A_POINT = 5
local WORTH: { [string]: number } =
	{ stick = 1, flint = 1, fibre = 1, cord = 3, stone = 3, log = 3, plank = 3, thatch = 8 }

local Supplies = world.counter("Supplies")
local Works = world.component("Works", { stage = field.enum({ "ruined", "rising", "lit" }) })
local Tower = world.prefab("Tower", {
	components = { Works },
	collider = { shape = "cylinder", size = world.vec(3.6, 3, 3.6) },
	look = tower,
})

local Give = world.action("Give", { beacon = field.entity() }, {
	targets = { Tower },
	range_m = 5,
	cooldown_s = 0.5,
	key = "E",
	prompt = "Give supplies",
	durable = true,
})
local Survey = world.timer("Survey", { every_s = 1 })

local function most_plentiful(self: world.Entity): (string?, number)
	local best: string?, most = nil, 0
	for _, stack in self:stacks() do
		if WORTH[stack.item] and stack.count > most then
			best, most = stack.item, stack.count
		end
	end
	return best, most
end

survivor.Survivor:on(Give, function(self, give)
	local item, held = most_plentiful(self)
	if not (give.beacon and item) then
		world.refuse("Bring wood, stone or cord to the beacon")
		return
	end
	local count = math.min(held, ARMFUL)
	self:transact({ consume = { [item] = count } })
	Supplies:add(count * WORTH[item])
	reputation.earn(self, count * WORTH[item] // WORTH_A_POINT)
	self:progress("contributed")
	hints.show(self, `Gave {count} {goods.label(item)}`)
end)

Tower:on(Survey, function(self)
	local share = Supplies:value() / GOAL
	self:get(Works).stage = if share >= 1 then "lit" elseif share >= 0.25 then "rising" else "ruined"
end)

return { Tower = Tower, Supplies = Supplies, GOAL = GOAL }
