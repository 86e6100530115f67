--!strict
local world = require("@throng")
require("./main")

world.find("Avatar"):on(world.action("Win", {}), function()
	-- The sample.
end)
