--!strict
local world = require("@throng")
require("./main")

local words = { text = world.field.text(32) }
local Greeted = world.event("Greeted", words)
world.find("Avatar"):on(world.action("Greet", words), function(self, greeting)
	self:emit(Greeted, { text = greeting.text })
end)
world.lobby("Private", {})
