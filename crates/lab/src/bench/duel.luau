--!strict
-- The hits benchmark: a rifle that answers whether it hit, and a target that says how late it heard.

local world = require("@throng")

local Soldier = world.prefab("Soldier", { body = "avatar" })
local Fire = world.action("Fire", {}, {
	aimed = true,
	cooldown_s = 0.1,
	result = { hit = world.field.bool() },
})

local Hurt = world.message("Hurt", { at_s = world.field.number(0, 1e12, 0.001) })

Soldier:on(Hurt, function(_, hurt)
	print(world.time_s() - hurt.at_s)
end)

Soldier:on(Fire, function(_, _, shot)
	if shot.entity then
		shot.entity:send(Hurt, { at_s = world.time_s() })
	end
	return { hit = shot.entity ~= nil }
end)
