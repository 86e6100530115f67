--!strict
-- What a survivor does with what it has built: improves it, paints it, rests in it, or takes it down.

local world = require("@throng")
local body = require("../survivor/body")
local build = require("./build")
local cart = require("./cart")
local claims = require("./claims")
local goods = require("../goods")
local health = require("../combat/health")
local hints = require("../survivor/hints")
local site = require("./site")
local structures = require("./structures")
local survivor = require("../survivor/state")
local work = require("../survivor/work")

local field = world.field

local REST_S = 120

local HOME, AT_HOME = { home = field.entity() }, { claims.Home }
local ANY = { structures.Structure }

local Upgrade = world.action("Upgrade", HOME, { targets = AT_HOME, per_second = 1, durable = true })
local Rest = world.action("Rest", HOME, { targets = AT_HOME })
local Paint = world.action(
	"Paint",
	{ structure = field.entity(), colour = structures.COLOUR },
	{ targets = ANY, range_m = claims.PLOT_M * 2, per_second = 2 }
)
local Dismantle = world.action(
	"Dismantle",
	{ structure = field.entity() },
	{ targets = ANY, range_m = claims.PLOT_M * 2, per_second = 2, durable = true }
)
local Raze = world.message("Raze", { is_repaid = field.bool() })
local Daub = world.message("Daub", { colour = structures.COLOUR })
local Rested = world.cooldown("Rested")

local function own(self: world.Entity, named: world.Entity?): world.Entity
	local structure = named or world.refuse("It is gone")
	return if structure.owner == self then structure else world.refuse("That is not yours")
end

--- The claim is what counts, since a home that has been replaced stands for one more tick.
local function own_home(self: world.Entity, named: world.Entity?): world.Entity
	local home = own(self, named)
	local is_claimed = self:has(survivor.Claim) and self:get(survivor.Claim).home == home
	return if is_claimed then home else world.refuse("It is gone")
end

survivor.Survivor:on(Upgrade, function(self, upgrade)
	build.begin(self)
	local home = own_home(self, upgrade.home)
	local number = self:get(survivor.Claim).level + 1
	local level: claims.Level = claims.LEVELS[number]
		or world.refuse("It is as fine as a home can be")
	local _, lacking = goods.split(self, level.needs)
	if next(lacking) then
		world.refuse(`A {level.name} takes {goods.text(lacking)} more`)
	end
	local footprint = { at = home.position, size = level.size, yaw = home.yaw }
	local problem = site.problem(self, footprint, home)
	if problem then
		world.refuse(problem)
	end

	self:transact({ consume = level.needs })
	site.clear(footprint)
	local components = {
		structures.Coat:with({ colour = home:get(structures.Coat).colour }),
		structures.Property:with({
			owner = self,
			name = self.name,
			kit = home:get(structures.Property).kit,
		}),
	}
	local better = level.prefab:spawn({
		at = home.position,
		yaw = home.yaw,
		owner = self,
		components = components,
	})
	home:send(Raze)
	claims.record(self, better, number, home.position, home.yaw)
	work.swing(self, "hammer")
	self:emit(build.Raised)
	self:progress("upgraded")
end)

survivor.Survivor:on(Rest, function(self, rest)
	own_home(self, rest.home)
	health.must_be_up(self)
	local wait_s = self:remaining_s(Rested)
	if wait_s then
		world.refuse(`You can rest again in {math.ceil(wait_s)} s`)
	end
	body.refresh(self)
	health.regain(self, health.FULL)
	self:start(Rested, REST_S)
	hints.show(self, "You feel as good as new")
end)

survivor.Survivor:on(Paint, function(self, paint)
	local structure = own(self, paint.structure)
	if not structure:has(structures.Coat) then
		world.refuse("That takes no paint")
	elseif self:count("paint") == 0 then
		world.refuse("Craft some paint first")
	end
	self:transact({ consume = { paint = 1 } })
	structure:send(Daub, { colour = paint.colour })
end)

structures.Structure:on(Daub, function(self, daub)
	self:get(structures.Coat).colour = daub.colour
end)

survivor.Survivor:on(Dismantle, function(self, dismantle)
	build.begin(self)
	local structure: world.Entity = dismantle.structure or world.refuse("It is gone")
	-- What a deleted account had built would otherwise stand for ever.
	if structure.owner or not structure:has(structures.Property) then
		own(self, structure)
	end
	if structure:is(claims.Home) and structure.owner then
		own_home(self, structure)
		if claims.furniture(self) > 0 then
			world.refuse("Take down all else on your plot first")
		end
		self:remove(survivor.Claim)
	elseif structure == cart.pulled(self) then
		cart.let_go(self)
	end
	structure:send(Raze, { is_repaid = true })
	work.swing(self, "hammer")
end)

structures.Structure:on(Raze, function(self, raze)
	local kit = self:get(structures.Property).kit
	if raze.is_repaid and self.owner and kit ~= "" then
		self:transact({ create = { [kit] = 1 }, to = self.owner })
	end
	if self.owner and #self:stacks() > 0 then
		self:transact({ move_all = true, to = self.owner })
	end
	self:despawn()
end)
