--!strict
-- What all beasts share: a body, wounds, a bite, and a carcass that lies for a while.

local world = require("@throng")
local health = require("../combat/health")
local manner = require("../manner")
local reach = require("../combat/reach")

local field = world.field

export type Kind = {
	--- The item that a survivor gets for felling one.
	spoils: string?,
	--- Multiplies its wounds.
	frailty: number,
	bite_points: number,
}

local KINDS: { [string]: Kind } = {
	Wolf = { spoils = "pelt", frailty = 1, bite_points = 7 },
	Deer = { spoils = "venison", frailty = 4, bite_points = 0 },
	Rat = { frailty = 2, bite_points = 5 },
}
local BITE_M, BITE_S = 2.5, 1.4
local CARCASS_S = 12

local Decay = world.timer("Decay")
local Carcass = world.prefab("Carcass")
Carcass:on(world.Spawned, function(self)
	self:start(Decay, CARCASS_S)
end)
Carcass:on(Decay, function(self)
	self:despawn()
end)

local carcasses: { [string]: world.Prefab } = {}
for name in KINDS do
	local look: world.Look = { model = `models/{name:lower()}.glb`, animation = "fallen" }
	carcasses[name] = world.prefab(`Fallen{name}`, { extends = Carcass, look = look })
end

local Beast = world.prefab("Beast", {
	walker = {},
	bumps = false,
	components = { health.Health, manner.Manner },
	-- Spawners work beyond this, so it is well within a player's view.
	range_m = 70,
})

local beasts = {
	KINDS = KINDS,
	Beast = Beast,
	-- Wolves and deer each notice the other, so one of them must be named before both are declared.
	Predator = world.prefab("Predator", { extends = Beast }),
	--- To whoever dealt the last blow.
	Felled = world.message("Felled", { kind = field.text(8) }),
}

--- Takes a wound, and says whether the beast is still standing.
function beasts.suffer(self: world.Entity, hurt: health.Hurt): boolean
	local name = self.prefab.name
	if not health.lose(self, hurt.points * KINDS[name].frailty) then
		return true
	end
	if hurt.by then
		hurt.by:send(beasts.Felled, { kind = name })
	end
	carcasses[name]:spawn({ yaw = self.yaw })
	self:despawn()
	return false
end

Beast:on(health.Hurt, function(self, hurt: health.Hurt)
	beasts.suffer(self, hurt)
end)

local function bite(self: world.Entity, facts: { prey: world.Entity })
	local prey = facts.prey
	manner.walk(self, { face = prey })
	if (prey.position - self.position):length() <= BITE_M and reach.is_clear(self, prey) then
		manner.play(self, "bite")
		prey:send(health.Hurt, { by = self, points = KINDS[self.prefab.name].bite_points })
	end
end

--- The task of biting the fact `prey`. The pause after it is the prey's chance to run.
beasts.BITE = { run = bite, seconds = BITE_S } :: world.Task

return beasts
