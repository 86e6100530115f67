--!strict
-- A villager's day: work, the well at noon, work again, and its own doorstep from the evening on.

local world = require("@throng")
local day = require("../day")
local folk = require("./folk")
local manner = require("../manner")

local function spot(x: number, z: number): world.Vec
	return world.ground(world.centre.x + x, world.centre.z + z)
end

--- Where one stands to work, and what it faces. Its home is where zones/village/folk.toml puts it.
type Trade = { name: string, stand: world.Vec, bench: world.Vec, clip: string }

local TRADES: { [string]: Trade } = {
	Gardener = {
		name = "Odo the gardener",
		stand = spot(-1, -24.5),
		bench = spot(-1, -26.5),
		clip = "work",
	},
	Hunter = {
		name = "Wren the hunter",
		stand = spot(22.4, 2),
		bench = spot(23.6, 2),
		clip = "work",
	},
	Smith = {
		name = "Maud the smith",
		stand = spot(9.3, -0.6),
		bench = spot(8.2, -0.6),
		clip = "work",
	},
	Pedlar = { name = "Tobin the pedlar", stand = spot(-9, -2), bench = spot(0, -2), clip = "" },
}
local WELL, AT_WELL_M = spot(-8, 24), 2.8

local function stay(self: world.Entity, facing: world.Vec, clip: string)
	self:walk({ face = facing })
	manner.play(self, clip)
end

local function mind_of(trade: Trade): world.Mind
	return {
		facts = function(self: world.Entity)
			return { speaker = folk.speaker(self), time = day.part() }
		end,
		plans = {
			{ when = { speaker = true }, steps = { "listen" } },
			{ when = { time = "noon" }, steps = { "to_well", "gossip" } },
			{ when = { time = "evening" }, steps = { "go_home", "sit" } },
			{ when = { time = "night" }, steps = { "go_home", "sit" } },
			{ steps = { "to_work", "work" } },
		},
		tasks = {
			listen = folk.listen,
			to_well = function(self: world.Entity)
				manner.walk(self, { to = WELL, within_m = AT_WELL_M })
			end,
			gossip = function(self: world.Entity)
				stay(self, WELL, "talk")
			end,
			go_home = function(self: world.Entity)
				manner.walk(self, { to = self.home })
			end,
			sit = function(self: world.Entity)
				stay(self, world.centre, "sit")
			end,
			to_work = function(self: world.Entity)
				manner.walk(self, { to = trade.stand, within_m = 0.3 })
			end,
			work = function(self: world.Entity)
				stay(self, trade.bench, trade.clip)
			end,
		},
	}
end

for prefab, trade in TRADES do
	folk.declare(prefab, trade.name):mind(mind_of(trade))
end
