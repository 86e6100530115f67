--!strict
-- A supply box: the first soldier to touch it is healed and rearmed, and it hides for a while.

local world = require("@throng")
local soldier = require("../soldier/state")

local vec = world.vec

local HIDDEN_S = 15

local function box(y: number, size: world.Vec, colour: string, glow: boolean?): world.Part
	return { shape = "box", at = vec(0, y, 0), size = size, colour = colour, glow = glow }
end

local Supply = world.prefab("Supply", {
	body = "trigger",
	collider = { shape = "cylinder", size = vec(1.6, 1.5, 1.6) },
	range_m = 50,
	look = {
		animation = "spin",
		parts = {
			box(0.5, vec(0.8, 0.6, 0.5), "#f7f4ea"),
			box(0.73, vec(0.44, 0.14, 0.54), "#35d07f", true),
			box(0.58, vec(0.14, 0.44, 0.54), "#35d07f", true),
		},
	},
})

local Resupply = world.message("Resupply", {})
local Resupplied = world.event(
	"Resupplied",
	{},
	{ effects = { { kind = "sound", sound = "chime" } } }
)
local Reappear = world.timer("Reappear")

Supply:on(world.Entered, function(self, entered)
	if entered.other:is(soldier.Soldier) and not self:remaining_s(Reappear) then
		entered.other:send(Resupply)
		self.visible = "nobody"
		self:start(Reappear, HIDDEN_S)
	end
end)

Supply:on(Reappear, function(self)
	self.visible = "everyone"
end)

soldier.Soldier:on(Resupply, function(self)
	if soldier.is_alive(self) then
		soldier.restock(self)
		self:tell(Resupplied)
	end
end)

return Supply
