--!strict
-- The NPC benchmark's world: a fairground of stalls and posts, with a crowd that goes from spot to spot.

local world = require("@throng")

local vec = world.vec
local SIDE_M, ERRAND_M = 384, 40
local COUNT = 10_000

local function anywhere(): world.Vec
	return world.ground(4 + math.random() * (SIDE_M - 8), 4 + math.random() * (SIDE_M - 8))
end

world.prefab("Avatar", { body = "avatar" })
for _ = 1, 100 do
	world.scenery({ at = anywhere(), size = vec(6, 3, 3), yaw = math.random() * math.pi })
end
for _ = 1, 400 do
	world.scenery({ at = anywhere(), size = vec(0.5, 3, 0.5), shape = "cylinder" })
end

local Visitor =
	world.prefab("Visitor", { walker = { speed_m_per_s = 1.5 }, senses = { sight_m = 12 } })
Visitor:mind({
	facts = function(self)
		return { player = self:sees() ~= nil }
	end,
	plans = { { when = { player = true }, steps = { "hurry" } }, { steps = { "stroll" } } },
	tasks = {
		stroll = function(self)
			local to = self.position + vec(0, 0, ERRAND_M):turned(math.random() * 2 * math.pi)
			local x, z = math.clamp(to.x, 4, SIDE_M - 4), math.clamp(to.z, 4, SIDE_M - 4)
			self:walk({ to = world.ground(x, z), within_m = 2 })
		end,
		hurry = function(self)
			self:walk({ wander = self.position, speed_m_per_s = 3 })
		end,
	},
})
for _ = 1, COUNT do
	Visitor:place({ at = anywhere() })
end
