--!strict
-- What all that is built has in common, and the things that need no rules of their own.

local world = require("@throng")
local survivor = require("../survivor/state")

local field, vec = world.field, world.vec

export type Plan = {
	prefab: world.Prefab,
	size: world.Vec,
	--- It claims new land, goes on one's own plot, goes anywhere but on another's, or is for everyone.
	ground: "claim" | "plot" | "anywhere" | "common",
	--- The item that it is built from, and that taking it down gives back.
	kit: string?,
	--- The role of a tool that building it wears.
	tool: string?,
	--- The least level of home that it takes.
	level: number?,
}

local COLOURS = {
	plain = "#e3c28c",
	white = "#ffffff",
	red = "#d9594c",
	ochre = "#e8b13c",
	green = "#6fae62",
	blue = "#5b8fd0",
	violet = "#9a74c2",
	slate = "#6c7480",
}
local COLOUR = field.enum({ "plain", "white", "red", "ochre", "green", "blue", "violet", "slate" })

local structures = {
	COLOUR = COLOUR,
	TINT = { by = "Coat.colour", colours = COLOURS } :: world.Paint,
	Coat = world.component("Coat", { colour = COLOUR }, { saved = true }),
	--- Clients are not told an entity's `owner`.
	Property = world.component(
		"Property",
		{ owner = field.entity(), name = field.text(48), kit = field.text(16) },
		{ saved = true }
	),
	Structure = world.prefab("Structure", { saved = true }),
}

--- Declares a structure, whose model has its name unless it has a look.
function structures.declare(
	name: string,
	size: world.Vec,
	options: world.PrefabOptions
): world.Prefab
	options.extends = options.extends or structures.Structure
	options.body, options.collider = "static", { shape = "box", size = size }
	local look: world.Look = options.look or {}
	look.model = look.model or `models/{name:lower()}.glb`
	options.look = look
	return world.prefab(name, options)
end

local function kit(name: string, size: world.Vec, level: number, options: world.PrefabOptions): Plan
	local prefab = structures.declare(name, size, options)
	return { prefab = prefab, size = size, ground = "plot", kit = name:lower(), level = level }
end

local FIRELIGHT: world.Light = { colour = "#ff9a4a", range_m = 9, intensity = 1.2 }
local LAMPLIGHT: world.Light = { colour = "#ffcc88", range_m = 10, height_m = 2.2 }

structures.kits = {
	campfire = kit(
		"Campfire",
		vec(1.4, 0.6, 1.4),
		1,
		{ station = "fire", look = { light = FIRELIGHT } }
	),
	workbench = kit("Workbench", vec(2, 0.95, 0.9), 1, { station = "workbench" }),
	strongbox = kit(
		"Strongbox",
		vec(1.1, 0.8, 0.7),
		1,
		{ inventory = { slots = 30, access = "owner" } }
	),
	fence = kit(
		"Fence",
		vec(2.4, 1, 0.2),
		1,
		{ components = { structures.Coat }, look = { colour = structures.TINT } }
	),
	lamp = kit("Lamp", vec(0.3, 2.4, 0.3), 1, { look = { light = LAMPLIGHT } }),
	loom = kit("Loom", vec(1.6, 1.7, 1), 2, { station = "loom" }),
	kiln = kit("Kiln", vec(1.8, 1.8, 1.8), 2, { station = "kiln" }),
	forge = kit("Forge", vec(2, 1.6, 1.4), 3, { station = "forge", look = { light = FIRELIGHT } }),
} :: { [string]: Plan }
structures.kits.campfire.ground = "anywhere"

local Cook = world.action("Cook", { fire = field.entity() }, {
	targets = { structures.kits.campfire.prefab },
	range_m = 3,
	key = "E",
	prompt = "Cook a stew",
})

survivor.Survivor:on(Cook, function(self)
	self:perform("craft.start", { recipe = "stew" }, "The stew is on")
end)

return structures
