--!strict
-- The types of `require("@throng")`, for editors. The engine supplies the code.
-- They are written for Luau's new type solver.
-- Lengths are metres with y up, and angles are radians: a yaw of zero faces +z.

--- A point or a direction, in 64-bit numbers. It cannot be changed: make another, with `+` and `-`,
--- or `*` and `/` by a number.
export type Vec = typeof(setmetatable({} :: VecFields, {} :: VecOperators))
type VecFields = {
	x: number,
	y: number,
	z: number,
	--- How long it is.
	length: (self: Vec) -> number,
	--- The same direction, one metre long. Zero stays zero.
	unit: (self: Vec) -> Vec,
	--- The same with y at zero.
	level: (self: Vec) -> Vec,
	--- The dot product.
	dot: (self: Vec, other: Vec) -> number,
	--- The cross product.
	cross: (self: Vec, other: Vec) -> Vec,
	--- The yaw that faces along it.
	yaw: (self: Vec) -> number,
	--- Turned about the vertical by a yaw.
	turned: (self: Vec, yaw: number) -> Vec,
}
type VecOperators = {
	__add: (Vec, Vec) -> Vec,
	__sub: (Vec, Vec) -> Vec,
	__mul: (Vec, number) -> Vec,
	__div: (Vec, number) -> Vec,
	__unm: (Vec) -> Vec,
}

--- What a field may hold. Without a default it starts at the value nearest zero, or empty.
export type FieldKinds = {
	--- A whole number.
	int: (min: number, max: number, default: number?) -> number,
	--- A number. Clients get it rounded to `step`.
	number: (min: number, max: number, step: number, default: number?) -> number,
	--- True or false.
	bool: (default: boolean?) -> boolean,
	--- One of some names. The first is the default.
	enum: (options: { string }, default: string?) -> string,
	--- UTF-8 text.
	text: (max_bytes: number, default: string?) -> string,
	--- A place in the world. Clients get it rounded to 1/64 m.
	position: (default: Vec?) -> Vec,
	--- Three numbers, each from `-max` to `max`. Clients get them rounded to `step`.
	vector: (max: number, step: number, default: Vec?) -> Vec,
	--- An entity. It reads as nil once that has despawned.
	entity: () -> Entity?,
	--- Up to `max` values.
	list: <T>(of: T, max: number) -> { T },
	--- Up to `max` pairs. A key is an int, an enum, text or an entity.
	map: <K, V>(key: K, value: V, max: number) -> { [K]: V },
	--- Named fields, for use in a list or a map.
	record: <T>(fields: T) -> T,
}

--- Values for some of a declaration's fields. The rest take their defaults.
export type Values = { [string]: any }

--- A component with the values that it starts with.
export type Filled = { filled: true }

--- A typed record on an entity.
export type Component<T> = {
	name: string,
	--- Gives some fields other starting values, for a list of `components`.
	with: (self: any, values: Values) -> Filled,
	--- Says what becomes of saved values after a change. They are numbered from 1, and stay.
	migrate: (self: any, number: number, migration: Migration) -> (),
	_fields: T,
}

--- One step in the history of a saved component.
export type Migration = {
	--- From each old name to its new one.
	rename: { [string]: string }?,
	--- For each field, what turns an old value into a new one.
	convert: { [string]: (old: any) -> any }?,
	--- Dropped fields whose values are to be destroyed.
	forget: { string }?,
	--- Dropped fields that were not renamed, and whose values stay in the store.
	keep: { string }?,
}

--- Who sees a component, and whether it lasts.
export type ComponentOptions = {
	--- By default, everyone who sees its entity.
	visible: ("everyone" | "team" | "owner" | "nobody")?,
	--- It is saved with an avatar, or with an entity of a saved prefab.
	saved: boolean?,
	--- After a rename, the first name that it had.
	was: string?,
}

--- A saved whole number that the whole world shares.
export type Counter = {
	name: string,
	--- Adds to it, or with a negative number takes from it.
	add: (self: Counter, amount: number) -> (),
	--- As the last tick left it.
	value: (self: Counter) -> number,
}

--- Saved scores, one for each entity.
export type Leaderboard = {
	name: string,
	--- Gives the handler's own entity a whole-number score, under its name. Nil takes it off.
	set: (self: Leaderboard, entity: Entity, score: number?) -> (),
	--- The highest scores as last saved, best first.
	top: (self: Leaderboard) -> { { id: string, name: string, score: number } },
}

--- How many play in each of a lobby's instances, and who may ask for one.
export type LobbyOptions = {
	--- How many it takes to open one. By default 1.
	min_players: number?,
	--- By default 8, and at most 1,000.
	max_players: number?,
	--- If false, players are not shown it, and get there only by a script's `perform`.
	listed: boolean?,
}

--- Some items of one kind in an inventory.
export type Stack = {
	id: number,
	item: string,
	count: number,
	quality: number,
	durability: number?,
}

--- A kind of item, as its file declares it.
export type Item = { label: string, stack: number, bulk: number, roles: { string } }

--- Changes to items, which happen together or not at all. Each table is from names to counts.
export type Transaction = {
	--- Items or roles that are destroyed.
	consume: { [string]: number }?,
	--- Tools, by item or role, and how many uses each loses.
	wear: { [string]: number }?,
	--- Items or roles that go to `to`.
	move: { [string]: number }?,
	--- All that is left of what it holds goes to `to`, worn out or not.
	move_all: boolean?,
	--- Items or roles that fall to the ground.
	drop: { [string]: number }?,
	--- Items that are made.
	create: { [string]: number }?,
	--- A loot table, whose items are made.
	loot: string?,
	--- Who gets what is made or moved, now or on coming back. By default the handler's own entity.
	to: Entity?,
	--- With this, the outcome comes as `world.Settled`. Without it, a failure refuses the handler.
	tag: string?,
}

--- A request to a host in `scripts.fetch_hosts`.
export type Fetch = {
	url: string,
	--- By default `"GET"`, or with a body `"POST"`.
	method: ("GET" | "POST" | "PUT" | "PATCH" | "DELETE")?,
	headers: { [string]: string }?,
	body: string?,
	--- Comes back in `world.Fetched`.
	tag: string?,
}

--- What an account may do.
export type Role = "player" | "builder" | "moderator" | "admin"

--- One-way, from entity to entity.
export type Message<T> = { name: string, _fields: T }
--- A checked request from a player, handled by its avatar.
export type Action<T> = { name: string, _fields: T }
--- A named countdown on an entity.
export type Timer = { name: string, _fields: {} }
--- A button that players hold. Its handler hears of each press and release.
export type Input = { name: string, _fields: { down: boolean } }
--- One-way, from an entity to clients.
export type Event<T> = { name: string, _fields: T }

--- Where an aimed action's ray ended, judged as the shooter's screen showed the world.
export type Shot = {
	--- The shooter's eye.
	from: Vec,
	--- One metre long.
	direction: Vec,
	--- What it struck, or the end of its range.
	at: Vec,
	--- The entity that it struck.
	entity: Entity?,
	--- How far above that entity's base it struck.
	height_m: number,
}

--- What a ray struck. Terrain and scenery have no `entity`.
export type Hit = { entity: Entity?, at: Vec, normal: Vec, distance_m: number }

--- Narrows a query, which never finds the handler's own entity.
export type Filter = {
	--- Only this prefab and those that extend it.
	read prefab: Prefab?,
	--- Only entities with this component.
	read component: Component<any>?,
	--- Only this team.
	read team: string?,
	--- Anything but this team.
	read not_team: string?,
}

--- Who is told of an entity. `"in_sight"` is its team, and others while nothing is in the way.
export type Visibility = "everyone" | "in_sight" | "team" | "owner" | "nobody"

--- A thing in the world. A handler may write only its own; it reads others as they were on the
--- last tick, and only within the world's `reach_m`.
export type Entity = {
	--- Unique, and never used again.
	id: string,
	--- False while it is new, beyond reach or away, and once it has despawned. Reading more then is
	--- an error.
	present: boolean,
	prefab: Prefab,
	--- The middle of its base. Setting an avatar's teleports it.
	position: Vec,
	velocity: Vec,
	yaw: number,
	--- Where an avatar looks from, or the middle of anything else. Read only.
	eye: Vec,
	--- The way that it looks, with an avatar's pitch. Read only.
	facing: Vec,
	--- A player's name, unless a handler sets another.
	name: string?,
	team: string?,
	visible: Visibility,
	--- While false, shots, rays, triggers and bodies pass through it.
	tangible: boolean,
	--- Multiplies an avatar's or a walker's speed, from 0 to 10.
	speed_scale: number,
	--- How far an avatar's player sees.
	view_m: number,
	--- What an avatar is doing. Read only.
	stance: "standing" | "crouching" | "swimming" | "climbing" | "driving",
	--- The entity whose player sees this one's private parts, and that its projectile spares. Read only.
	owner: Entity?,
	--- What it is attached to. A vehicle's parent is its driver. Read only.
	parent: Entity?,
	--- What an avatar is driving. Read only.
	vehicle: Entity?,
	--- The role of the handler's own avatar's account. Read only.
	role: Role?,
	--- An id that the handler's own avatar shares with its party. Read only.
	party: string?,
	--- The name of the handler's own avatar's guild. Read only.
	guild: string?,
	--- The lobby of the instance that the handler's own entity is in, or nil in the open world. Read
	--- only.
	lobby: string?,
	--- How the handler's own walker's walk is going. Read only.
	walking: "idle" | "moving" | "arrived" | "blocked",
	--- Where an NPC was made, or where its spawner put its group. Read only.
	home: Vec?,
	--- The first of the group that a spawner made it in, unless that is itself or is gone. Read only.
	leader: Entity?,

	--- Whether it was made from this prefab, or from one that extends it.
	is: (self: Entity, prefab: Prefab) -> boolean,
	--- Whether it is present and has this component.
	has: (self: Entity, component: Component<any>) -> boolean,
	--- A component's fields, to read and, on the handler's own entity, to write.
	get: <T>(self: Entity, component: Component<T>) -> T,
	--- Adds a component, or starts it afresh.
	add: (self: Entity, component: Component<any>, values: Values?) -> (),
	--- Takes a component away.
	remove: (self: Entity, component: Component<any>) -> (),
	--- Sends this entity a message. It arrives on the next tick, or after `delay_s`.
	send: (self: Entity, message: Message<any>, fields: Values?, delay_s: number?) -> (),
	--- Shows an event to the clients that see this entity.
	emit: (self: Entity, event: Event<any>, fields: Values?) -> (),
	--- Shows an event to this avatar's player alone. It always arrives.
	tell: (self: Entity, event: Event<any>, fields: Values?) -> (),
	--- Starts a timer, or starts it again. A repeating one needs no `seconds`.
	start: (self: Entity, timer: Timer, seconds: number?) -> (),
	--- Stops a timer.
	stop: (self: Entity, timer: Timer) -> (),
	--- The seconds until a timer fires, or nil if it is not running.
	remaining_s: (self: Entity, timer: Timer) -> number?,
	--- Whether an avatar's player is holding an input down.
	holds: (self: Entity, input: Input) -> boolean,
	--- Adds to its velocity, in metres a second.
	push: (self: Entity, velocity: Vec) -> (),
	--- Fixes it to a parent, at an offset that turns with the parent.
	attach: (self: Entity, parent: Entity, offset: Vec?) -> (),
	--- Frees it from its parent.
	detach: (self: Entity) -> (),
	--- Asks for an avatar to drive a vehicle. Both get `world.Boarded`, or the avatar `world.Bounced`.
	drive: (self: Entity, vehicle: Entity) -> (),
	--- Gets out of the vehicle.
	alight: (self: Entity) -> (),
	--- Joins a dynamic body to another, or with nil to the ground.
	add_joint: (self: Entity, other: Entity?, joint: Joint) -> (),
	--- Frees a dynamic body from all its joints.
	remove_joints: (self: Entity) -> (),
	--- Pushes the bodies around it that are not behind cover, and sends each `world.Blast`.
	explode: (self: Entity, explosion: Explosion) -> (),
	--- How many of an item, or of all that fill a role, the handler's own entity holds. What is worn
	--- out does not count.
	count: (self: Entity, item_or_role: string) -> number,
	--- What the handler's own entity holds.
	stacks: (self: Entity) -> { Stack },
	--- Changes items, with an entry in the ledger.
	transact: (self: Entity, transaction: Transaction) -> (),
	--- Has an avatar do one of the engine's actions, such as `"craft.start"`, after this handler. It
	--- gets `world.Settled`.
	perform: (self: Entity, action: string, fields: Values?, tag: string?) -> (),
	--- Sends an HTTP request. It gets `world.Fetched`.
	fetch: (self: Entity, request: Fetch) -> (),
	--- Sends a walker on a walk, in place of any other. `world.Walked` tells how that ends.
	walk: (self: Entity, walk: Walk) -> (),
	--- Ends a walker's walk.
	halt: (self: Entity) -> (),
	--- The nearest that its senses see, or else one that they lately saw.
	sees: (self: Entity, prefab: Prefab?) -> Entity?,
	--- Up to eight such, nearest first.
	sees_all: (self: Entity, prefab: Prefab?) -> { Entity },
	--- The last noise that it heard, if it still remembers that and it was of this kind.
	hears: (self: Entity, kind: string?) -> Noise?,
	--- Makes a noise for NPCs to hear. Players hear events.
	noise: (self: Entity, kind: string, radius_m: number) -> (),
	--- The nearest spot within up to 24 m in which it is hidden from an eye.
	cover: (self: Entity, eye: Vec, radius_m: number) -> Vec?,
	--- Tells this avatar's quests that an event has happened. Like `send`, any handler may.
	progress: (self: Entity, event: string, count: number?) -> (),
	--- How far this avatar has come in a quest.
	quest: (self: Entity, name: string) -> QuestState,
	--- Ends it. An avatar goes only when its player does.
	despawn: (self: Entity) -> (),
}

--- Where a walker goes. It has one of the first ten, each with a place or an entity.
export type Walk = {
	--- Finds a way there, and slows to a stop.
	read to: (Vec | Entity)?,
	--- Straight there at full speed.
	read seek: (Vec | Entity)?,
	--- Finds a way to where it will be.
	read pursue: (Vec | Entity)?,
	--- Until it is `within_m` away.
	read flee: (Vec | Entity)?,
	--- Keeps `within_m` behind it.
	read follow: (Vec | Entity)?,
	--- Takes a `place` in its group, and goes in file where the way is narrow.
	read beside: (Vec | Entity)?,
	--- From spot to spot `within_m` of it, resting about `pause_s` at each.
	read wander: (Vec | Entity)?,
	--- The same, together with all of its prefab that flock there.
	read flock: (Vec | Entity)?,
	--- Stands, and turns to it.
	read face: (Vec | Entity)?,
	--- Finds a way to each of up to 64 points in turn.
	read along: { Vec }?,
	--- How near is near enough. Each walk has [a default](npcs.md#walking).
	read within_m: number?,
	--- By default its prefab's.
	read speed_m_per_s: number?,
	--- For `wander` and `flock`.
	read pause_s: number?,
	--- From 1 to 4: on the leader's right and left by turns.
	read place: number?,
	--- After the last point `along` the way, it goes to the first again.
	read repeats: boolean?,
}

--- Something that an NPC has heard.
export type Noise = { kind: string, at: Vec, source: Entity? }

--- What a mind knows, by name. A fact holds unless it is nil or false.
export type Facts = { [string]: any }

--- One way to spend a mind's time, or to do a task.
export type Plan = {
	--- For each fact: true or false for whether it holds, or the number or text that it is.
	read when: Facts?,
	--- The names of tasks.
	read steps: { string },
}

-- Its facts are `any` so that a script can give them a type of its own.
--- What a task does. It may return `"again"`, to run on each thought, or `"failed"`.
export type Run = (self: Entity, facts: any) -> ...string?

--- One step of a plan, or with `plans` a task that is made of others.
export type Task = {
	--- Called as the step begins.
	read run: Run?,
	--- As a plan's `when`.
	read needs: Facts?,
	--- What the planner may take it to bring about.
	read sets: Facts?,
	--- How long it lasts, or with a walk the longest that it does.
	read seconds: number?,
	--- The ways to do it, in place of `run`. The first that fits is taken.
	read plans: { Plan }?,
}

--- A hierarchical task network, which is planned anew when its facts take it by surprise.
export type Mind = {
	--- Runs on every thought, and returns a table of facts.
	read facts: ((self: Entity) -> any)?,
	--- The first that fits the facts is taken.
	read plans: { Plan },
	--- By name, each in full or just its `run`.
	read tasks: { [string]: Task | Run },
	--- How often it thinks while a player is close: by default 0.5.
	read every_s: number?,
}

--- How a walker goes. Its size is that of its collider, which by default is an avatar's.
export type Walker = {
	--- By default 2.
	speed_m_per_s: number?,
	--- Otherwise it keeps out of deep water.
	swims: boolean?,
	--- What a metre of each of the land's textures is worth, from 0.25 to 10. Any other's is 1.
	costs: { [string]: number }?,
}

--- What an NPC sees and hears.
export type Senses = {
	--- By default 25.
	sight_m: number?,
	--- The width of its cone of sight: by default 140.
	sight_degrees: number?,
	--- By default 40.
	hearing_m: number?,
	--- How long it keeps in mind what it saw or heard: by default 3.
	memory_s: number?,
	--- What it looks for. By default, avatars.
	notices: { Prefab }?,
}

--- What a spawner makes, how many, how often, and where.
export type Spawner = {
	prefab: Prefab,
	--- The fewest and the most that come together. By default one comes alone.
	group: { number }?,
	--- How often it tries: by default 5.
	every_s: number?,
	--- The most within `area_m` of a new group: by default 8.
	per_area: number?,
	--- By default 150.
	area_m: number?,
	--- The most on all the open world's sims, or in one instance: by default 1,000.
	per_world: number?,
	--- With this it works only within `radius_m` of a place.
	at: Vec?,
	--- By default 20.
	radius_m: number?,
	--- Says whether a place will do.
	where: ((at: Vec) -> boolean)?,
	--- Lower caps, each for while the zone of its name is loaded.
	during: { [string]: { per_area: number?, per_world: number? } }?,
}

--- An avatar's state in one quest.
export type QuestState = {
	stage: "unstarted" | "active" | "won" | "lost",
	--- Those that hold, with how many times over.
	facts: { [string]: number },
	--- Those that have happened, with how often.
	steps: { [string]: number },
}

--- How two bodies are held together.
export type Joint = {
	kind: "fixed" | "ball" | "hinge" | "rope",
	--- The pivot, or the rope's other end.
	at: Vec,
	--- A hinge's. Upright by default.
	axis: Vec?,
	--- A rope's. By default as far as the body is now.
	length_m: number?,
}

--- `damage` and `push_m_per_s` are at the centre, and fade to nothing at the radius.
export type Explosion = { radius_m: number, damage: number?, push_m_per_s: number?, by: Entity? }

--- Where and how an entity starts.
export type Spawn = {
	--- By default the handler's own position, or for a joining player `world.spawn_point()`.
	at: Vec?,
	yaw: number?,
	velocity: Vec?,
	team: string?,
	owner: Entity?,
	--- Added to the prefab's, or in their place.
	components: { any }?,
}

--- A named recipe for entities.
export type Prefab = {
	name: string,
	-- Luau cannot carry the type of the fields from `what` to a handler, so they are `any`.
	--- Says what its entities do with a message, an action, a timer or an input. An aimed action's
	--- handler is also given the shot. What an action's handler returns is its `result`.
	on: (
		self: Prefab,
		what: Message<any> | Action<any> | Timer | Input,
		handler: (self: Entity, fields: any, shot: Shot) -> ...any
	) -> (),
	--- Runs after each handler that changes this field of one of its entities.
	watch: (
		self: Prefab,
		component: Component<any>,
		field: string,
		watcher: (self: Entity, new: any, old: any) -> ()
	) -> (),
	--- Gives its entities a mind.
	mind: (self: Prefab, mind: Mind) -> (),
	--- In a handler: makes an entity. It can be sent messages at once, and read from the next tick.
	spawn: (self: Prefab, spawn: Spawn?) -> Entity,
	--- While loading: makes an entity that is part of the map. A reload keeps it if it has not moved.
	place: (self: Prefab, spawn: Spawn?) -> Entity,
}

--- An upright shape. A ramp rises towards +z; a cylinder or a ball is as wide as `size.x`.
export type Collider = { shape: "box" | "ramp" | "cylinder" | "ball", size: Vec }

--- `"#rrggbb"`, or a colour for each value of a field, such as `by = "Team.name"`.
export type Paint = string | { by: string, colours: { [string]: string } }

--- One shape of a look.
export type Part = {
	shape: Form,
	size: Vec,
	--- The middle of its base, from the entity's.
	at: Vec?,
	--- About its own middle: around x, then z, then y.
	turn: Vec?,
	colour: Paint?,
	glow: boolean?,
	opacity: number?,
	--- It is in a figure's hands, and its own player sees it in first person.
	held: boolean?,
	--- Drawn only while a field has a value: `"Gun.kind=rifle"`.
	when: string?,
}

--- A lamp that an entity carries.
export type Light = {
	--- By default white.
	colour: string?,
	--- By default 10.
	range_m: number?,
	--- By default 1.
	intensity: number?,
	--- Above its base: by default 1.
	height_m: number?,
}

--- How the viewer draws an entity. Fields are named as `"Component.field"`.
export type Look = {
	--- The path of a glTF file, or `"figure"`: a person, who walks, crouches, swims, climbs and sits.
	model: string?,
	--- A glTF file for each value of a field, such as `by = "Crop.stage"`. Other values get `model`.
	models: { by: string, files: { [string]: string } }?,
	--- Of such a file.
	scale: number?,
	colour: Paint?,
	--- With neither a model nor parts, the collider is drawn.
	parts: { Part }?,
	--- The field to write above it.
	label: string?,
	--- The number field to show as a bar above it.
	bar: string?,
	--- `"spin"`, `"bob"`, `"aim"`, `"swing"` or `"fallen"`, one of its model's clips, or a field that holds such a name.
	animation: string?,
	--- The colour of a trail behind it.
	trail: string?,
	light: Light?,
}

--- What the viewer shows for an event, starting at the entity that emitted it.
export type Effect = {
	kind: "beam" | "burst" | "text" | "sound",
	--- The event's position or entity field that a beam goes to, or that the others are at.
	at: string?,
	--- The event's field that a text shows.
	text: string?,
	--- `"shot"`, `"boom"`, `"chime"`, `"thud"` or `"whoosh"`, or the path of a sound file.
	sound: string?,
	colour: string?,
	size_m: number?,
	seconds: number?,
}

--- How a vehicle drives.
export type Vehicle = {
	top_m_per_s: number?,
	acceleration_m_per_s2: number?,
	turn_radius_m: number?,
	--- How quickly it stops sliding sideways.
	grip_m_per_s2: number?,
	--- Where the driver is drawn.
	seat: Vec?,
}

--- What moves an entity.
export type Body =
	"avatar"
	| "walker"
	| "static"
	| "kinematic"
	| "dynamic"
	| "projectile"
	| "trigger"
	| "vehicle"

--- What a prefab is made of.
export type PrefabOptions = {
	--- Starts from another prefab's options, components and handlers.
	extends: Prefab?,
	--- Components, each alone or `:with` values.
	components: { any }?,
	--- What moves it. By default `"walker"` with `walker`, `"vehicle"` with `vehicle`, `"static"`
	--- with a collider, and otherwise `"kinematic"`.
	body: Body?,
	--- An avatar's is the motor's cylinder.
	collider: Collider?,
	mass_kg: number?,
	--- How much of its speed a dynamic body keeps in a bounce, from 0 to 1.
	bounce: number?,
	friction: number?,
	--- Multiplies gravity for a dynamic body or a projectile.
	gravity_scale: number?,
	--- Whether an avatar, a walker or a vehicle pushes avatars aside. True by default.
	bumps: boolean?,
	vehicle: Vehicle?,
	visible: Visibility?,
	--- How far away it can be seen.
	range_m: number?,
	--- Seen, and read by handlers, from anywhere.
	global: boolean?,
	--- Under 1, clients are kept nearer to its true position.
	error_scale: number?,
	look: Look?,
	--- Its entities last, and are in memory only while a player is near.
	saved: boolean?,
	--- After a rename, the first name that it had.
	was: string?,
	inventory: Inventory?,
	--- What recipes that need it call it.
	station: string?,
	--- With this it can `walk`.
	walker: Walker?,
	--- With this it `sees` and `hears`.
	senses: Senses?,
	--- Whether it stops walking and thinking where no player is near. True by default.
	sleeps: boolean?,
}

--- Room for items. Any prefab with this but an avatar is a saved container.
export type Inventory = {
	--- How many stacks it holds, up to 200.
	slots: number,
	--- The most that its items' bulk adds up to.
	bulk: number?,
	--- The table that fills it when it is first opened.
	loot: string?,
	--- Who may open it. By default everyone.
	access: ("everyone" | "owner" | "nobody")?,
}

--- What the engine checks before an action's handler runs, and how the viewer offers it.
export type ActionOptions = {
	--- How far its entities and positions may be, or an aimed action's ray goes.
	range_m: number?,
	--- How often it may come, on average.
	per_second: number?,
	--- The prefabs that its entity fields must name.
	targets: { Prefab }?,
	--- It carries a ray from the player's eye.
	aimed: boolean?,
	--- The least time between two. Clients predict it.
	cooldown_s: number?,
	--- Takes from a whole-number field of the avatar, or is refused. Clients predict it.
	cost: { component: Component<any>, field: string, amount: number? }?,
	--- The fields of what the handler returns.
	result: { [string]: any }?,
	--- A letter, a digit, `"Tab"`, or `"Mouse1"` to `"Mouse3"`.
	key: string?,
	--- It is sent again while the key is held.
	repeats: boolean?,
	--- Shown on the nearest target in range, which the key then names.
	prompt: string?,
	--- The event that its handler emits. Its own player sees that at once.
	shows: Event<any>?,
	--- It is answered only once it is saved, and refused while the world cannot save.
	durable: boolean?,
}

--- Who gets an event, and what they see.
export type EventOptions = {
	--- Only clients this near get it.
	range_m: number?,
	--- It is sent until it arrives. Otherwise a lost packet loses it, and it costs far less.
	reliable: boolean?,
	effects: { Effect }?,
}

--- The shape of a piece of scenery.
export type Form = "box" | "ramp" | "cylinder" | "ball" | "cone" | "ring"
--- What a piece of scenery does. Nothing collides with decor, which alone may be a cone or a ring.
export type Substance = "solid" | "ladder" | "water" | "decor"
--- What a piece of scenery seems to be made of.
export type Surface = "plain" | "concrete" | "brick" | "wood" | "metal" | "leaves" | "glow"

--- A fixed piece of the map, which every client knows.
export type Piece = {
	shape: Form?,
	--- The middle of its base.
	at: Vec,
	size: Vec,
	yaw: number?,
	kind: Substance?,
	colour: string?,
	surface: Surface?,
}

--- A tree, a rock or the like, which is part of a tile and no entity.
export type LandObject = { kind: string, at: Vec, yaw: number }

--- A round change to the ground's height. It has either `raise_m` or `level_m`.
export type Reshaping = {
	--- At most 64.
	radius_m: number,
	--- It fades out over this much of its radius: by default half.
	falloff_m: number?,
	--- Below zero, it digs.
	raise_m: number?,
	--- The height to bring the ground to.
	level_m: number?,
}

--- The module itself. Declare things while loading; query and spawn in handlers.
export type World = {
	--- The kinds of field.
	field: FieldKinds,
	--- Makes a vector.
	vec: (x: number, y: number, z: number) -> Vec,
	--- The middle of the terrain, or on endless land of where players start, on the ground.
	centre: Vec,
	--- The terrain's length along x.
	side_m: number,
	--- The height of the sea, if the land has one.
	water_m: number?,

	--- Declares a component.
	component: <T>(name: string, fields: T, options: ComponentOptions?) -> Component<T>,
	--- Declares a prefab.
	prefab: (name: string, options: PrefabOptions?) -> Prefab,
	--- Declares an action.
	action: <T>(name: string, fields: T, options: ActionOptions?) -> Action<T>,
	--- Declares a message.
	message: <T>(name: string, fields: T) -> Message<T>,
	--- Declares an event.
	event: <T>(name: string, fields: T, options: EventOptions?) -> Event<T>,
	--- Declares a timer. With `every_s` it repeats, from the start, on every entity that handles it.
	timer: (name: string, options: { every_s: number? }?) -> Timer,
	--- Declares a timer that needs no handler: any entity can `start` it, and ask for its `remaining_s`.
	cooldown: (name: string) -> Timer,
	--- Declares one of up to twelve buttons.
	input: (name: string, options: { key: string? }?) -> Input,
	--- Declares a counter, which starts at zero.
	counter: (name: string) -> Counter,
	--- Declares a leaderboard, whose `top` has `size` entries: 10 by default, and at most 100.
	leaderboard: (name: string, options: { size: number? }?) -> Leaderboard,
	--- Declares a kind of instance: a fresh copy of the map. It needs `world.max_instances`.
	lobby: (name: string, options: LobbyOptions?) -> (),
	--- Declares something that makes NPCs near players, and out of their sight.
	spawner: (name: string, spawner: Spawner) -> (),
	--- Adds a piece to the map.
	scenery: (piece: Piece) -> (),
	--- What a Rust game, or another script, declared under this name.
	find: (name: string) -> any,
	--- Says what a player controls: return an avatar that the handler spawns, which is then given
	--- what was saved of the last. Without it, a player gets the first prefab that is an avatar.
	--- `first` is true if nothing was saved.
	on_join: (
		handler: (player: { name: string, role: Role, guest: boolean, first: boolean }) -> Entity
	) -> (),
	--- Runs on the speaker for each line of chat, and with the channel `"mail"` or `"guild_name"` for
	--- those. It may return other text, or refuse.
	on_chat: (handler: (self: Entity, line: { channel: string, text: string }) -> ...string?) -> (),
	--- Runs as an avatar's last handler, once its player has left or can no longer resume.
	on_leave: (handler: (self: Entity) -> ()) -> (),

	--- Ends the handler and undoes it. A player who acted or is joining is told the reason.
	refuse: (reason: string) -> never,
	--- Seconds since the world began, the time that its server was off included.
	time_s: () -> number,
	--- Records an event for telemetry, by default where the handler's entity is. It is a player's if
	--- that entity is an avatar, or is owned by one.
	record: (event: string, more: { at: Vec?, value: number?, detail: string? }?) -> (),
	--- The kind of item of this name, if there is one.
	item: (name: string) -> Item?,
	--- Writes numbers, text, booleans and tables of them as JSON.
	to_json: (value: any) -> string,
	--- Reads JSON, or gives nil if the text is not that.
	from_json: (text: string) -> any,
	--- As `math.random`, which is the same function: seeded by the world, so runs repeat.
	random: (low: number?, high: number?) -> number,
	--- The point on the terrain at this x and z. While scripts load, it has no edits.
	ground: (x: number, z: number) -> Vec,
	--- A random point on the terrain, within `spawn_radius_m` of the centre if that is set.
	spawn_point: () -> Vec,
	--- The entities within a radius, nearest first.
	nearby: (at: Vec, radius_m: number, filter: Filter?) -> { Entity },
	--- The first of `nearby`.
	nearest: (at: Vec, radius_m: number, filter: Filter?) -> Entity?,
	--- The entities whose colliders overlap a shape whose base is at `at`.
	overlapping: (shape: Collider, at: Vec, yaw: number?, filter: Filter?) -> { Entity },
	--- The first thing on a line, or in the way of a ball of `radius_m` that follows it.
	ray: (from: Vec, to: Vec, filter: Filter?, radius_m: number?) -> Hit?,
	--- Many rays from one point: for each end, a hit or false.
	rays: (from: Vec, ends: { Vec }, filter: Filter?) -> { Hit | false },

	--- Raises, lowers or levels endless land. Like the next three, it is saved and reaches all who are near.
	reshape: (at: Vec, reshaping: Reshaping) -> (),
	--- Paints one of the land's textures.
	paint: (at: Vec, brush: { radius_m: number, falloff_m: number?, texture: string }) -> (),
	--- Puts an object in the pixel that a point is in, in the place of any that is there.
	add_object: (kind: string, at: Vec, yaw: number?) -> (),
	--- Takes away the objects within a radius of up to 64 m.
	remove_objects: (at: Vec, radius_m: number, kind: string?) -> (),
	--- The objects within a radius, nearest first.
	objects: (at: Vec, radius_m: number, kind: string?) -> { LandObject },
	--- Loads a zone or a folder of them for everyone, or for an avatar and its party. It is saved.
	load_zone: (name: string, avatar: Entity?) -> (),
	--- The opposite of `load_zone`.
	unload_zone: (name: string, avatar: Entity?) -> (),
	--- Unloads one and loads another. Players keep the one until they are told of the other.
	swap_zones: (from: string, to: string, avatar: Entity?) -> (),
	--- Whether it is loaded for everyone, or for an avatar.
	is_zone_loaded: (name: string, avatar: Entity?) -> boolean,

	--- An entity's first message.
	Spawned: Message<{}>,
	--- The message called `name` found its entity despawned, or `"drive"` found the vehicle taken.
	Bounced: Message<{ name: string }>,
	--- To a trigger: a tangible body has come into it.
	Entered: Message<{ other: Entity }>,
	--- To a trigger: a body has left it, or has despawned.
	Exited: Message<{ other: Entity? }>,
	--- To a projectile, which has stopped, or to a dynamic body: it struck something.
	Struck: Message<{ other: Entity?, at: Vec, normal: Vec }>,
	--- An explosion reached it. `source` is the name of the prefab that exploded.
	Blast: Message<{ by: Entity?, damage: number, at: Vec, source: string }>,
	--- To an avatar and its vehicle.
	Boarded: Message<{ driver: Entity?, vehicle: Entity? }>,
	--- To a saved entity, other than an avatar, each time that it comes back into memory.
	Loaded: Message<{}>,
	--- What came of a tagged `transact`, or of `perform`. Success is told once it is saved.
	Settled: Message<{ tag: string, ok: boolean, reason: string }>,
	--- To an avatar whose player has used an item.
	Used: Message<{ item: string, quality: number }>,
	--- To an avatar whose bag has had what a recipe makes.
	Crafted: Message<{ recipe: string, item: string, count: number }>,
	--- The answer to `fetch`. If there was none, `status` is 0 and `body` says why.
	Fetched: Message<{ tag: string, status: number, body: string }>,
	--- To an avatar that is about to go to an instance, or out of one. Not sent if its sim is lost.
	Leaving: Message<{}>,
	--- To an avatar that has come to an instance, or back to the open world.
	Arrived: Message<{}>,
	--- To a walker: it has `arrived`, or else there is no way.
	Walked: Message<{ arrived: boolean }>,
	--- To an NPC: a player has spoken to it, or has chosen an answer.
	Addressed: Message<{ by: Entity? }>,
	--- To an avatar that has taken a step of a quest. `ending` is `"won"`, `"lost"` or empty.
	Progressed: Message<{ quest: string, step: string, ending: string }>,
}

return (nil :: any) :: World
