--!strict
-- The chests among the ruins. The engine fills each from its loot table when it is first opened.

local world = require("@throng")

local Restock = world.timer("Restock", { every_s = 1800 })

local function chest(name: string, loot: string)
	local Chest = world.prefab(name, {
		collider = { shape = "box", size = world.vec(1.1, 0.8, 0.8) },
		inventory = { slots = 8, loot = loot },
		look = { model = "models/chest.glb" },
	})
	-- A chest is filled only once, so it makes way for a new one, whatever has been left in it.
	Chest:on(Restock, function(self)
		Chest:spawn({ yaw = self.yaw })
		self:despawn()
	end)
end

chest("CottageChest", "cottage")
chest("HallChest", "hall")
