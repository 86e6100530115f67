--!strict
-- Sets the scene for tests: survivors on open ground, and short ways to have them act.

local test = require("@throng/test")

type Player = test.Player
type Stage = test.Stage

local camp = {}

--- A spot in the clearing of zones/village/ground.toml, where nothing grows.
function camp.spot(stage: Stage, x: number, z: number): test.Vec
	return stage:ground(20 + x, 20 + z)
end

--- Puts a player at a spot, facing +z, and waits for what is saved nearby to load.
function camp.stand(stage: Stage, player: Player, x: number, z: number)
	stage:move(player.avatar, camp.spot(stage, x, z))
	player:steer({ yaw = 0 })
	stage:advance(0.6)
end

function camp.join(stage: Stage, name: string, x: number?, z: number?): Player
	local player = stage:join(name)
	camp.stand(stage, player, x or 0, z or 0)
	return player
end

--- Makes something within arm's reach of the first spot.
function camp.beside(stage: Stage, prefab: string): test.Id
	return stage:spawn(prefab, camp.spot(stage, 2, 0))
end

--- Puts a player beside the first entity of a prefab, and gives that.
function camp.visit(stage: Stage, player: Player, prefab: string): test.Id
	stage:advance(0.6)
	local entity = assert(stage:all(prefab)[1], prefab)
	local at = assert(stage:position(entity))
	stage:move(player.avatar, stage:ground(at.x, at.z - 2.5))
	stage:advance(0.6)
	return entity
end

local function is_too_soon(outcome: test.Outcome): boolean
	return outcome.reason == "rate"
		or outcome.reason == "cooldown"
		or outcome.detail == "One thing at a time"
end

--- Acts as soon as that is allowed, and waits for what follows from it.
function camp.try(stage: Stage, player: Player, action: string, fields: test.Values?): test.Outcome
	local outcome
	repeat
		outcome = stage:act(player, action, fields)
		stage:advance(0.2)
	until not is_too_soon(outcome)
	return outcome
end

--- The same, for an action that must succeed.
function camp.act(stage: Stage, player: Player, action: string, fields: test.Values?)
	local outcome = camp.try(stage, player, action, fields)
	assert(outcome.ok, `{action}: {outcome.reason}: {outcome.detail}`)
end

--- Acts, and fails unless that is refused with these words, or for this reason.
function camp.refused(
	stage: Stage,
	player: Player,
	action: string,
	fields: test.Values?,
	why: string
)
	local outcome = camp.try(stage, player, action, fields)
	local said = `{outcome.reason}: {outcome.detail}`
	assert(not outcome.ok, `{action} was not refused`)
	assert(said:find(why, 1, true), `{action}: {said}`)
end

function camp.band(stage: Stage, leader: Player, member: Player)
	local function name_of(player: Player): string
		return assert(stage:get(player.avatar, "Name")).text
	end
	camp.act(stage, leader, "party.invite", { player = name_of(member) })
	camp.act(stage, member, "party.accept", { player = name_of(leader) })
end

function camp.give(stage: Stage, player: Player, items: { [string]: number })
	stage:give(player.avatar, items)
	stage:advance(0.1)
end

--- The first stack of an item in the player's view of its bag.
function camp.stack(player: Player, item: string): test.Values
	for _, stack in player:view("bag").stacks do
		if stack.item == item then
			return stack
		end
	end
	error(`there is no {item} in the bag`)
end

function camp.use(stage: Stage, player: Player, item: string)
	camp.act(stage, player, "items.use", { stack = camp.stack(player, item).id })
end

function camp.craft(stage: Stage, player: Player, recipe: string)
	camp.act(stage, player, "craft.start", { recipe = recipe })
	stage:advance(player:catalogue().recipes[recipe].seconds + 0.2)
end

function camp.points(stage: Stage, player: Player, component: string): number
	return assert(stage:get(player.avatar, component)).points
end

function camp.set_points(stage: Stage, player: Player, component: string, points: number)
	stage:set(player.avatar, component, { points = points })
end

--- Fails unless a player holds just so many of each of these.
function camp.holds(stage: Stage, player: Player, expected: { [string]: number })
	local held = {}
	for item in expected do
		held[item] = stage:count(player.avatar, item)
	end
	test.equal(held, expected)
end

--- The nearest of a prefab that a player sees.
function camp.nearest(player: Player, prefab: string): test.Id
	return assert(player:nearby(math.huge, { prefab = prefab, limit = 1 })[1], prefab).id
end

--- The fields of `Stake` and `Build`.
function camp.plan(stage: Stage, plan: string, x: number, z: number): test.Values
	return { plan = plan, at = camp.spot(stage, x, z), yaw = 0 }
end

--- Gives a player a kit and has it build that at a spot, which is then the prefab's nearest.
function camp.build(stage: Stage, player: Player, prefab: string, x: number, z: number): test.Id
	stage:give(player.avatar, { [prefab:lower()] = 1 })
	camp.act(stage, player, "Build", camp.plan(stage, prefab:lower(), x, z))
	return camp.nearest(player, prefab)
end

--- Stops the server for some seconds, and waits for what is saved nearby to load.
function camp.skip(stage: Stage, seconds: number)
	stage:restart(seconds)
	stage:advance(1.2)
end

function camp.last_hint(stage: Stage, player: Player): string
	local hints = stage:events(player, "Hint")
	return hints[#hints].text
end

return camp
