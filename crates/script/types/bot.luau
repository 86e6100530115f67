--!strict
-- The types of `require("@throng/bot")`, for editors. A file in `bots/` returns a `Behaviour`.

local world = require("@throng")
export type Vec = world.Vec

--- Names an entity. It can be compared, and used as a key.
export type Id = { _id: true }

--- An entity as a player's screen shows it.
export type Seen = {
	id: Id,
	prefab: string,
	position: Vec,
	velocity: Vec,
	yaw: number,
	distance_m: number,
	team: string?,
	tangible: boolean,
}

--- What a player is asking of its avatar. Fields left out keep their value.
export type Controls = {
	--- From -1 to 1.
	forward: number?,
	--- From -1 to 1.
	right: number?,
	yaw: number?,
	--- Above zero looks up.
	pitch: number?,
	sprint: boolean?,
	jump: boolean?,
	crouch: boolean?,
	dash: boolean?,
	--- The world's own inputs, by name.
	inputs: { [string]: boolean }?,
}

--- Narrows `nearby`.
export type Filter = {
	read prefab: string?,
	read not_team: string?,
	read tangible: boolean?,
	--- The most to give.
	read limit: number?,
}

--- One client. It knows only what the server has shown it.
export type Player = {
	--- Counts from 1.
	number: number,
	avatar: Id,
	--- As predicted.
	position: Vec,
	eye: Vec,
	team: string?,
	--- Seconds by its own clock.
	time_s: number,
	--- An entity, if it is in view.
	see: (self: Player, entity: Id) -> Seen?,
	--- What is in view within a radius, nearest first.
	nearby: (self: Player, radius_m: number, filter: Filter?) -> { Seen },
	--- The land's objects within a radius, nearest first.
	objects: (
		self: Player,
		radius_m: number,
		kind: string?
	) -> { { kind: string, at: Vec, yaw: number } },
	--- A copy of a component, if it may see that.
	get: (self: Player, entity: Id, component: string) -> { [string]: any }?,
	--- One of the server's views for this player, such as `"bag"`. Read only.
	view: (self: Player, name: string) -> any,
	--- A copy of the world's items, recipes and stations.
	catalogue: (self: Player) -> any,
	--- The entity with an id as views give it.
	entity: (self: Player, id: string) -> Id,
	--- How far a line gets before terrain or scenery stops it, or nil if it is clear.
	blocked: (self: Player, from: Vec, to: Vec) -> number?,
	--- The point to head for next on a path to a place. Ask on every thought. With `"none"`, the path
	--- leads only as near as can be.
	way: (self: Player, to: Vec) -> (Vec?, "found" | "searching" | "none"),
	--- The nearest spot within up to 24 m in which it is hidden from an eye, if it crouches.
	cover: (self: Player, eye: Vec, radius_m: number) -> Vec?,
	--- Works the controls.
	steer: (self: Player, controls: Controls) -> (),
	--- Sends an action, and for an aimed one the point to aim at. False if it is not ready.
	act: (self: Player, action: string, fields: { [string]: any }?, aim_at: Vec?) -> boolean,
}

--- Called ten times a second. `memory` is the bot's own, and starts empty.
export type Behaviour = (bot: Player, memory: { [any]: any }) -> ()

--- The module itself.
export type Bot = {
	--- Makes a vector.
	vec: (x: number, y: number, z: number) -> Vec,
}

return (nil :: any) :: Bot
