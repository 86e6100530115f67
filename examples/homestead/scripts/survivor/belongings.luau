--!strict
-- What a survivor carried lies where it fainted for a day, and nobody else can see or take it.

local world = require("@throng")
local survivor = require("./state")

local field = world.field

local KEPT_S = 86_400

--- Where its newest pack is.
local LostPack = world.component(
	"LostPack",
	{ pack = field.entity(), at = field.position() },
	{ saved = true, visible = "owner" }
)
local Pack = world.prefab("Pack", {
	visible = "owner",
	inventory = { slots = 24, access = "nobody" },
	look = { model = "models/pack.glb", light = { colour = "#ffe07a", range_m = 4 } },
})

local Recover = world.action("Recover", { pack = field.entity() }, {
	targets = { Pack },
	range_m = 3,
	key = "E",
	prompt = "Take your things back",
})
local Unpack, Rot = world.message("Unpack", {}), world.timer("Rot")
local Rotted = world.message("Rotted", { at = field.position() })

local belongings = {}

function belongings.leave_behind(self: world.Entity)
	if #self:stacks() > 0 then
		local at = world.ground(self.position.x, self.position.z)
		local pack = Pack:spawn({ at = at, owner = self })
		self:transact({ move_all = true, to = pack })
		self:add(LostPack, { pack = pack, at = at })
	end
end

local function forget(self: world.Entity, at: world.Vec)
	if self:has(LostPack) and (self:get(LostPack).at - at):level():length() < 1 then
		self:remove(LostPack)
	end
end

-- An action can name only what its player sees, so this pack is its own.
survivor.Survivor:on(Recover, function(self, recover)
	local pack: world.Entity = recover.pack or world.refuse("It is gone")
	pack:send(Unpack)
	forget(self, pack.position)
end)

survivor.Survivor:on(Rotted, function(self, rotted)
	forget(self, rotted.at)
end)

Pack:on(world.Spawned, function(self)
	self:start(Rot, KEPT_S)
end)

Pack:on(Unpack, function(self)
	self:transact({ move_all = true, to = self.owner })
	self:despawn()
end)

Pack:on(Rot, function(self)
	if self.owner then
		self.owner:send(Rotted, { at = self.position })
	end
	self:despawn()
end)

return belongings
