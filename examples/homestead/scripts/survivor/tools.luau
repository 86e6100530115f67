--!strict
-- What a survivor is seen to hold while it works.

local world = require("@throng")
local palette = require("../palette")
local shapes = require("../shapes")

local vec, box = world.vec, shapes.box

local HEADS: { [string]: world.Vec } = {
	axe = vec(0.05, 0.26, 0.16),
	pick = vec(0.05, 0.52, 0.06),
	hammer = vec(0.12, 0.22, 0.12),
	hoe = vec(0.2, 0.18, 0.04),
	spear = vec(0.05, 0.08, 0.3),
}

local Hands = world.component(
	"Hands",
	{ tool = world.field.enum({ "none", "axe", "pick", "hammer", "hoe", "spear" }) }
)

local parts: { world.Part } = {}
for _, tool in { "axe", "pick", "hammer", "hoe", "spear" } do
	local haft_m = if tool == "spear" then 1.3 else 0.7
	local haft = box(palette.TIMBER, vec(-0.12, 1.2, 0.3 + haft_m / 2), vec(0.05, 0.05, haft_m))
	local head = box(palette.IRON, vec(-0.12, 1.22 - HEADS[tool].y / 2, 0.28 + haft_m), HEADS[tool])
	haft.held, head.held = true, true
	shapes.add_when(parts, `Hands.tool={tool}`, { haft, head })
end

return { Hands = Hands, PARTS = parts }
