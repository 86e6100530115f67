--!strict
-- The watchman goes round the green all day.

local world = require("@throng")
local folk = require("./folk")
local green = require("./green")
local manner = require("../manner")

local ROUND_M = 20
local LEG_RADIANS = math.pi / 6

folk.declare("Watchman", "Bram the watchman"):mind({
	facts = function(self: world.Entity)
		return { speaker = folk.speaker(self) }
	end,
	plans = { { when = { speaker = true }, steps = { "listen" } }, { steps = { "patrol" } } },
	tasks = {
		listen = folk.listen,
		-- From wherever he was stopped, and not from the start of his round.
		patrol = function(self: world.Entity)
			local bearing, round = (self.position - world.centre):yaw(), {}
			for leg = 1, math.round(2 * math.pi / LEG_RADIANS) do
				round[leg] = green.ground(bearing + leg * LEG_RADIANS, ROUND_M)
			end
			manner.walk(self, { along = round, within_m = 2, repeats = true })
		end,
	},
})
