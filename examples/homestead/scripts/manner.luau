--!strict
-- The clip that a person or a beast plays. With none, the viewer picks one by how it moves.

local world = require("@throng")

local manner = { Manner = world.component("Manner", { clip = world.field.text(8) }) }

function manner.play(self: world.Entity, clip: string)
	self:get(manner.Manner).clip = clip
end

--- Walks, and gives the choice of clip back to the viewer.
function manner.walk(self: world.Entity, walk: world.Walk)
	manner.play(self, "")
	self:walk(walk)
end

return manner
