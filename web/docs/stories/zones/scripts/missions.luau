--!strict
local world = require("@throng")

local Stock = world.component("Stock", { coins = world.field.int(0, 99) })
local Lock = world.component("Lock", { number = world.field.int(0, 8) })
world.prefab("Chest", { components = { Stock } })
world.prefab("Gate", { components = { Lock } })
world.prefab("Key", { components = { Lock } })
world.prefab("Rat", {})
world.prefab("Raider", {})

local Avatar, Tower = world.find("Avatar"), world.prefab("Tower", {})
local Accept, Finished = world.action("Accept", {}), world.message("Finished", {})

-- The sample.
