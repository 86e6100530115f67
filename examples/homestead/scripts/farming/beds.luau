--!strict
-- A bed is sown, ripens by a timer that runs while its owner is away, and is reaped by that owner.

local world = require("@throng")
local goods = require("../goods")
local hints = require("../survivor/hints")
local kinds = require("../commons/kinds")
local structures = require("../building/structures")
local survivor = require("../survivor/state")
local work = require("../survivor/work")

local field = world.field

local SIZE = world.vec(2, 0.15, 2)
local CROPS = { "wheat", "carrot" }
local RIPENS_S: { [string]: number } = { wheat = 300, carrot = 180 }
local YIELD, SEEDS = 4, 2
-- Within this of a well, crops take half the time.
local WATERED_M = 60

local crop_field = field.enum(CROPS)
local Crop = world.component(
	"Crop",
	{ stage = field.enum({ "bare", "sprouts", "wheat", "carrot" }), sown = crop_field },
	{ saved = true }
)
local STAGES =
	{ sprouts = "models/sprouts.glb", wheat = "models/wheat.glb", carrot = "models/carrots.glb" }
local Bed = structures.declare("Bed", SIZE, {
	components = { Crop },
	look = { models = { by = "Crop.stage", files = STAGES } },
})

local Tend = world.action("Tend", { bed = field.entity() }, {
	targets = { Bed },
	range_m = 2,
	cooldown_s = 0.5,
	cost = work.cost(4),
	key = "E",
	prompt = "Tend",
})
local Sow, Reap = world.message("Sow", { crop = crop_field }), world.message("Reap", {})
local Ripen = world.timer("Ripen")

--- The crop that it has the most seed of.
local function likeliest(self: world.Entity): string
	local best, most = nil, 0
	for _, crop in CROPS do
		if self:count(`{crop}_seed`) > most then
			best, most = crop, self:count(`{crop}_seed`)
		end
	end
	return best or world.refuse("You have no seed. Look in crates, or ask the pedlar")
end

survivor.Survivor:on(Tend, function(self, tend)
	local bed: world.Entity = tend.bed or world.refuse("It is gone")
	local stage = bed:get(Crop).stage
	if bed.owner ~= self then
		world.refuse("That is not yours")
	elseif stage == "sprouts" then
		world.refuse("It is still growing")
	elseif stage == "bare" then
		local crop = likeliest(self)
		self:transact({ consume = { [`{crop}_seed`] = 1 } })
		bed:send(Sow, { crop = crop })
		self:progress("sown")
	else
		bed:send(Reap)
		hints.show(self, `+{YIELD} {goods.label(stage)}`)
	end
	work.swing(self, "hoe")
end)

Bed:on(Sow, function(self, sow)
	local is_watered =
		world.nearest(self.position, WATERED_M, { prefab = kinds.by_name.well.prefab })
	self:add(Crop, { stage = "sprouts", sown = sow.crop })
	self:start(Ripen, RIPENS_S[sow.crop] / if is_watered then 2 else 1)
end)

Bed:on(Ripen, function(self)
	self:get(Crop).stage = self:get(Crop).sown
end)

Bed:on(Reap, function(self)
	local crop = self:get(Crop)
	if crop.stage == crop.sown and self.owner then
		self:transact({
			create = { [crop.sown] = YIELD, [`{crop.sown}_seed`] = SEEDS },
			to = self.owner,
		})
		crop.stage = "bare"
	end
end)

return { PLAN = { prefab = Bed, size = SIZE, ground = "plot", tool = "hoe" } :: structures.Plan }
