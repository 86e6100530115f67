--!strict
-- What all who live here have: a model, and for those who walk, the manners to stop for a speaker.

local world = require("@throng")
local manner = require("../manner")
local places = require("../places")

-- The viewer closes a dialogue at 5 m.
local EARSHOT_M = 5
local PATIENCE_S = 30

local Company = world.component(
	"Company",
	{ speaker = world.field.entity() },
	{ visible = "nobody" }
)
local Patience = world.timer("Patience")

local Villager = world.prefab("Villager", {
	components = { manner.Manner },
	look = { model = "models/survivor.glb", animation = "Manner.clip" },
})

local folk = { Villager = Villager }

--- Declares a villager who walks and can be talked to. Its model has the prefab's name.
function folk.declare(prefab: string, name: string): world.Prefab
	local Person = world.prefab(prefab, {
		components = { manner.Manner, Company },
		walker = { speed_m_per_s = 1.8 },
		bumps = false,
		look = {
			model = `models/{prefab:lower()}.glb`,
			animation = "Manner.clip",
			label = "Name.text",
		},
	})
	Person:on(world.Spawned, function(self)
		self.name = name
	end)
	Person:on(world.Addressed, function(self, addressed)
		self:get(Company).speaker = addressed.by
		self:start(Patience, PATIENCE_S)
	end)
	Person:on(Patience, function(self)
		self:get(Company).speaker = nil
	end)
	return Person
end

--- The fact `speaker`: who spoke to it last, until they walk off or fall silent.
function folk.speaker(self: world.Entity): world.Entity?
	local company = self:get(Company)
	local speaker = company.speaker
	local is_near = speaker ~= nil
		and speaker.present
		and places.apart_m(self.position, speaker.position) <= EARSHOT_M
	if not is_near then
		company.speaker = nil
	end
	return company.speaker
end

--- The task that goes with that fact.
function folk.listen(self: world.Entity, facts: { speaker: world.Entity })
	self:walk({ face = facts.speaker })
	manner.play(self, "talk")
end

return folk
