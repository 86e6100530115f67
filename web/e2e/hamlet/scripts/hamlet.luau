--!strict
-- Players arrive beside an elder. A baker comes on 1 and goes on G, and R rings a bell.

local world = require("@throng")

local Avatar = world.prefab("Avatar", { body = "avatar", inventory = { slots = 6 } })
-- The quest names only what it extends.
local Elder = world.prefab("Elder", { extends = world.prefab("Villager", { walker = {} }) })
local Baker = world.prefab("Baker", { walker = { speed_m_per_s = 6 } })
local Sent = world.message("Sent", { to = world.field.entity() })

Elder:place({ at = world.centre + world.vec(2, 0, 2) })
Baker:place({ at = world.centre + world.vec(-10, 0, 0) })

world.on_join(function()
	return Avatar:spawn({ at = world.centre })
end)

Avatar:on(world.action("Ring", {}, { key = "R" }), function(self)
	self:progress("rang")
end)

-- It empties a purse behind the dialogue's back, and fills it again.
Avatar:on(world.action("Bank", {}, { key = "B" }), function(self)
	if self:count("coin") > 0 then
		self:transact({ consume = { coin = 2 } })
	else
		self:transact({ create = { coin = 2 } })
	end
end)

local function order(name: string, key: string, comes: boolean)
	local options: world.ActionOptions = { key = key, targets = { Baker }, range_m = 15 }
	Avatar:on(world.action(name, { whom = world.field.entity() }, options), function(self, given)
		if given.whom then
			given.whom:send(Sent, { to = if comes then self else nil })
		end
	end)
end

order("Call", "1", true)
order("Dismiss", "G", false)

Baker:on(Sent, function(self, sent)
	self:walk({ to = sent.to or self.home })
end)
