--!strict
-- Plants the makings of a first axe round the green, and a few trees between the houses.

local green = require("./green")
local sources = require("../gathering/sources")

local FINDS = { "Flax", "Branches", "Stones", "Flax", "Bramble" }
local ROWS_M = { 11, 13.5, 16, 18.5 }
local APART_M = 3.6
local TREE_DEGREES = { 22, 72, 135, 160, 205, 235, 292, 338 }

for _, row_m in ROWS_M do
	local count = math.round(2 * math.pi * row_m / APART_M)
	-- The gap at the row's start is the way to the longhouse.
	for index = 1, count - 1 do
		local yaw = (index + 0.6 * math.random() - 0.3) / count * 2 * math.pi
		local at = green.ground(yaw, row_m + 1.2 * math.random() - 0.6)
		sources.prefabs[FINDS[math.random(#FINDS)]]:place({ at = at, yaw = 7 * yaw })
	end
end

for index, degrees in TREE_DEGREES do
	local at = green.ground(math.rad(degrees), 25 + 5 * math.random())
	sources.prefabs[if index % 3 == 0 then "Birch" else "Oak"]:place({ at = at, yaw = index })
end
