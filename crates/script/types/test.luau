--!strict
-- The types of `require("@throng/test")`, for editors. `throng test` runs each file in `tests/`.

local bot = require("@throng/bot")
local world = require("@throng")
export type Vec = world.Vec
export type Id = bot.Id
export type Player = bot.Player
export type Values = { [string]: any }

--- Why an action was refused.
export type Reason =
	"invalid"
	| "rate"
	| "range"
	| "target"
	| "cooldown"
	| "cost"
	| "rules"
	| "fault"
	| "unsaved"
	| "lost"

--- What became of an action.
export type Outcome = {
	ok: boolean,
	--- What the handler returned.
	result: Values?,
	reason: Reason?,
	detail: string?,
}

--- A fresh world in virtual time, with real clients. Declarations are named by strings.
export type Stage = {
	--- Connects a player, and waits until it is playing.
	join: (
		self: Stage,
		name: string,
		link: { latency_ms: number?, jitter_ms: number?, loss: number? }?
	) -> Player,
	--- Connects a player that a file in `bots/` controls.
	add_bot: (self: Stage, behaviour: string) -> Player,
	--- Has a player say goodbye.
	leave: (self: Stage, player: Player) -> (),
	--- Connects a player who has left again, with the same account.
	rejoin: (self: Stage, player: Player) -> (),
	--- Stops the server cleanly, starts it after `seconds`, and waits until its players are back.
	restart: (self: Stage, seconds: number?) -> (),
	--- Gives a player's account a role.
	set_role: (
		self: Stage,
		player: Player,
		role: "player" | "builder" | "moderator" | "admin"
	) -> (),
	--- Creates items, by name and count, in an entity's inventory.
	give: (self: Stage, entity: Id, items: { [string]: number }) -> (),
	--- How many of an item, or of all that fill a role, an entity holds.
	count: (self: Stage, entity: Id, item_or_role: string) -> number,
	--- Lets time pass.
	advance: (self: Stage, seconds: number) -> (),
	--- Sends an action even if the client knows better, and waits for the server's answer.
	act: (self: Stage, player: Player, action: string, fields: Values?, aim_at: Vec?) -> Outcome,
	--- The fields of each event of this name that a player has had, oldest first.
	events: (self: Stage, player: Player, event: string) -> { Values },
	--- Makes an entity, and waits until players see it.
	spawn: (self: Stage, prefab: string, at: Vec) -> Id,
	--- The entities of a prefab that are in memory, oldest first but for saved ones that were placed.
	all: (self: Stage, prefab: string) -> { Id },
	--- Where the server has an entity, or nil if it has despawned.
	position: (self: Stage, entity: Id) -> Vec?,
	--- Teleports an entity, and waits until players see that.
	move: (self: Stage, entity: Id, to: Vec) -> (),
	--- The server's copy of a component.
	get: (self: Stage, entity: Id, component: string) -> Values?,
	--- Changes some of a component's fields. Watchers see it.
	set: (self: Stage, entity: Id, component: string, values: Values) -> (),
	--- Sends an entity a message, which arrives on the next tick.
	send: (self: Stage, entity: Id, message: string, fields: Values?) -> (),
	--- The point on the terrain at this x and z.
	ground: (self: Stage, x: number, z: number) -> Vec,
}

--- The module itself.
export type Test = {
	--- Declares a test. It fails on an error, or if any of the world's handlers has one.
	case: (name: string, body: (stage: Stage) -> ()) -> (),
	--- Fails unless two values are the same, comparing tables by what they hold.
	equal: (actual: any, expected: any) -> (),
	--- Fails unless two numbers or vectors are within `tolerance`.
	near: (actual: number | Vec, expected: number | Vec, tolerance: number) -> (),
	--- Makes a vector.
	vec: (x: number, y: number, z: number) -> Vec,
}

return (nil :: any) :: Test
