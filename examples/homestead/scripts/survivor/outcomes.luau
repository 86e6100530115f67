--!strict
-- Tells a player what came of a transaction or a craft. A tag is the hint to show on success.

local world = require("@throng")
local goods = require("../goods")
local hints = require("./hints")
local survivor = require("./state")

survivor.Survivor:on(world.Settled, function(self, outcome)
	hints.show(self, if outcome.ok then outcome.tag else outcome.reason)
end)

survivor.Survivor:on(hints.Tell, function(self, tell)
	hints.show(self, tell.text)
end)

survivor.Survivor:on(world.Crafted, function(self, crafted)
	hints.show(self, `+{crafted.count} {goods.label(crafted.item)}`)
end)
