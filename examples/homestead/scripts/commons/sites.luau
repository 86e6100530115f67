--!strict
-- A building site. Each phase takes its materials and then its labour, and the last leaves a building.

local world = require("@throng")
local kinds = require("./kinds")
local structures = require("../building/structures")

local field = world.field

-- One that a player started goes after a week with no help, so that it holds no land for ever.
local ABANDONED_S = 7 * 86_400

local GOODS = field.map(field.text(16), field.int(0, 1000), 4)

--- What is left to do in this phase.
local Project = world.component("Project", {
	phase = field.int(1, 3),
	needs = GOODS,
	labour_s = field.int(0, 100_000),
	workers = field.int(0, 100),
}, { saved = true })
local Site = world.prefab("Site", { extends = kinds.Commons })
local Cheered = world.event("Cheered", {}, {
	effects = {
		{ kind = "burst", colour = "#ffe07a", size_m = 1.4 },
		{ kind = "sound", sound = "sounds/fanfare.wav" },
	},
})

local sites = {
	GOODS = GOODS,
	Project = Project,
	Site = Site,
	PLANS = {} :: { [string]: structures.Plan },
	Abandon = world.timer("Abandon"),
	--- On a survivor who has started one.
	Founded = world.cooldown("Founded"),
	FOUNDED_S = 3600,
	--- A building's first message, which it gets only once.
	Opened = world.message("Opened", {}),
}

for _, name in kinds.NAMES do
	local kind, files = kinds.by_name[name], {}
	for phase in kind.phases do
		files[tostring(phase)] = `models/{name}_{phase}.glb`
	end
	local prefab = structures.declare(`{kind.title}Site`, kind.size, {
		extends = Site,
		components = { kinds.Purpose:with({ kind = name }), Project:with(kind.phases[1] :: any) },
		look = { model = files["1"], models = { by = "Project.phase", files = files } },
	})
	sites.PLANS[name] = { prefab = prefab, size = kind.size, ground = "common" }
end

function sites.keep_alive(self: world.Entity)
	if self:has(structures.Property) then
		self:start(sites.Abandon, ABANDONED_S)
	end
end

--- Ends a phase, and says whether that was the last.
function sites.advance(self: world.Entity): boolean
	local project, kind = self:get(Project), kinds.by_name[self:get(kinds.Purpose).kind]
	local phase = kind.phases[project.phase + 1]
	if phase then
		project.phase, project.needs, project.labour_s =
			project.phase + 1, phase.needs, phase.labour_s
		sites.keep_alive(self)
		self:emit(Cheered)
	else
		kind.prefab:spawn({ yaw = self.yaw }):send(sites.Opened)
		world.record("project", { detail = kind.title })
		self:despawn()
	end
	return phase == nil
end

function sites.cheer(self: world.Entity)
	self:emit(Cheered)
end

kinds.Commons:on(sites.Opened, sites.cheer)
Site:on(world.Spawned, sites.keep_alive)

return sites
