// The types that a game sees.
import type { Catalogue, Declarations, Piece, ViewerSettings } from "./declarations.js";
import type { Assets, Land } from "./land/api.js";
import type { Views } from "./views.js";

export interface Options {
  /** A guest's name, as others see it. */
  name?: string;
  /** Who the player is: an earlier {@link Client.login}, or an account's. Without it, a new guest. */
  login?: string;
  /** Left out, WebTransport is tried first and WebSocket where that is missing or blocked. */
  transport?: Transport;
  /** An earlier client's {@link Client.token}, to take over its avatar. */
  token?: string;
  /**
   * False asks the server to record no telemetry of this player. Left out, it is true unless the
   * browser has Global Privacy Control on.
   */
  telemetry?: boolean;
  conditions?: Partial<Conditions>;
}

export type Transport = "webtransport" | "websocket";

/** A worse network than the real one, for trying a game out. */
export interface Conditions {
  /** Added to the round trip. */
  latencyMs: number;
  /** Each direction is delayed by up to this much more, at random. */
  jitterMs: number;
  /** The share of packets dropped in each direction, from 0 to 1. */
  loss: number;
}

export interface Controls {
  /** From -1 to 1. */
  forward: number;
  /** From -1 to 1. */
  right: number;
  /** In radians: zero faces +z, a quarter turn faces +x. */
  yaw: number;
  /** In radians: above zero looks up. */
  pitch: number;
  sprint: boolean;
  /** A press of this or of `dash` counts even if it ends before the next tick. */
  jump: boolean;
  crouch: boolean;
  dash: boolean;
}

export type EntityId = bigint;

/** A point or a direction in metres, with y up. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A field's value. `null` is a reference to no entity. */
export type Value =
  | boolean
  | number
  | string
  | EntityId
  | null
  | Readonly<Vec3>
  | readonly Value[]
  | ReadonlyMap<Value, Value>
  | Fields;

export interface Fields {
  readonly [name: string]: Value;
}

/** The names and fields of one world, as `throng types` writes them. */
export interface WorldTypes {
  prefabs: string;
  inputs: string;
  components: Record<string, Fields>;
  actions: Record<string, { fields: Fields; result: Fields }>;
  events: Record<string, Fields>;
}

/** The middle of an entity's base, and a yaw as in {@link Controls}. */
export interface Pose extends Vec3 {
  yaw: number;
}

export interface Entity<T extends WorldTypes = WorldTypes> {
  readonly id: EntityId;
  readonly prefab: T["prefabs"];
  /** The avatar's own show the costs of actions that the server has yet to answer. */
  readonly components: Readonly<Partial<T["components"]>>;
}

export type RefusalReason =
  | "invalid"
  | "rate"
  | "range"
  | "target"
  | "cooldown"
  | "cost"
  | "rules"
  | "fault"
  | "unsaved"
  | "lost"
  | "unknown";

/**
 * What became of an action. It is `lost` if there is no session, or if the session or the sim that had
 * the action ended before the answer. It may then have happened.
 */
export type Outcome<Result = Fields> =
  { ok: true; result: Result } | { ok: false; reason: RefusalReason; detail: string };

/** What a ray strikes, as the world is drawn now. Terrain and scenery have no `entity`. */
export interface Hit {
  at: Vec3;
  distanceM: number;
  entity: EntityId | undefined;
}

export type CloseReason =
  | "version"
  | "malformed"
  | "flooding"
  | "timeout"
  | "full"
  | "replaced"
  | "stopping"
  | "left"
  | "refused"
  | "login"
  | "banned"
  | "kicked"
  | "unreachable"
  | "unknown";

export type Status =
  | { state: "connecting" }
  | { state: "queued"; place: number }
  | { state: "playing" }
  | { state: "reconnecting" }
  | { state: "closed"; reason: CloseReason; detail: string };

export interface Stats {
  readonly roundTripMs: number;
  /** The share of the server's recent packets that did not arrive, from 0 to 1. */
  readonly loss: number;
  readonly bytesReceived: number;
  readonly bytesSent: number;
  /** How often the server moved the avatar more than a centimetre from where it was predicted. */
  readonly corrections: number;
  readonly lastCorrectionM: number;
  /** How often the server has confirmed newer inputs. */
  readonly confirmations: number;
  /** From sending the last confirmed input to receiving its result, with the client's lead. */
  readonly inputToAckMs: number;
  /** How often the connection has dropped. */
  readonly disconnects: number;
}

/** A grid of heights. A sample stands for `baseM + sample * stepM`. */
export interface Terrain {
  readonly columns: number;
  readonly rows: number;
  /** The x and z of the first sample. */
  readonly cornerM: readonly [number, number];
  readonly spacingM: number;
  readonly baseM: number;
  readonly stepM: number;
  /** Row after row: x grows along a row, and z from one row to the next. */
  readonly samples: Uint16Array;
  heightM(x: number, z: number): number;
}

/** What a client knows of its world. A reload of the world's scripts replaces this whole. */
export interface WorldInfo extends Declarations {
  readonly name: string;
  readonly tickRate: number;
  /** Absent in an endless world, whose ground is {@link Client.land}. */
  readonly terrain?: Terrain;
  readonly scenery: readonly Piece[];
  readonly viewer: ViewerSettings;
  /** Absent if the world has no items. */
  readonly catalogue?: Catalogue;
}

export interface Client<T extends WorldTypes = WorldTypes> {
  readonly status: Status;
  readonly stats: Stats;
  readonly transport: Transport | undefined;
  /**
   * The address of the gateway that it last reached, with no last slash. In a cluster this changes when
   * a gateway is lost, so read it for each request of your own.
   */
  readonly url: string;
  /** A secret that resumes this session, also from another page or process. */
  readonly token: string | undefined;
  /**
   * The secret that says who the player is, from the options or given to a new guest. Keep it for
   * the next visit. Set it when registering gives the same player a new one.
   */
  login: string | undefined;
  readonly world: WorldInfo | undefined;
  readonly land: Land;
  readonly assets: Assets;
  /** Replaced whole on each change. Each welcome empties it, and the views come again. */
  readonly views: Views;
  readonly avatar: EntityId | undefined;
  /** Everything in view, the avatar included. */
  readonly entities: ReadonlyMap<EntityId, Entity<T>>;
  /** What is wrong with the world's scripts, with file and line, if its server says. */
  readonly fault: string | undefined;
  /** Resolves when playing, and rejects with the detail when closed. */
  ready(): Promise<void>;
  /** Fields left out keep their value. The yaw starts as the server's. */
  setControls(controls: Partial<Controls>): void;
  /** Presses or releases one of the world's own inputs. An unknown name does nothing. */
  setInput(name: T["inputs"], down: boolean): void;
  setConditions(conditions: Partial<Conditions>): void;
  /** Where to draw an entity now. Fills and returns `out` if that is given. */
  pose(id: EntityId, out?: Pose): Pose | undefined;
  /** Where the avatar looks from now. An aimed action's ray starts here. */
  eye(): Vec3 | undefined;
  /** The first thing on a line, other than the avatar and its vehicle. */
  ray(from: Vec3, to: Vec3): Hit | undefined;
  /**
   * Sends an action, which is handled once and in order. An aimed one follows the controls' yaw and
   * pitch. One that its cooldown or cost rules out is refused without being sent. Throws an error
   * that names the cause if the name or the fields are wrong.
   */
  act<Name extends keyof T["actions"] & string>(
    name: Name,
    fields?: T["actions"][Name]["fields"],
  ): Promise<Outcome<T["actions"][Name]["result"]>>;
  /** Seconds until an action may be sent: 0 if it may now, and Infinity while it cannot be paid. */
  readyInS(name: keyof T["actions"] & string): number;
  /**
   * Gives the server's telemetry the 95th percentile of frame times since the last call, and how long
   * the player waited for content in that time. Call it about every 10 s. It sends nothing for a
   * player who has opted out.
   */
  reportPerformance(frameMs: number, stallMs: number): void;
  /**
   * Has the server save the last 30 seconds as a report, with the first 500 bytes of a note. Resolves
   * with the file's name, and rejects with a sentence for the player.
   */
  reportMoment(note: string): Promise<string>;
  /** Each of these returns a function that stops the calls. */
  on(event: "status", f: (status: Status) => void): () => void;
  on(event: "enter" | "exit", f: (entity: Entity<T>) => void): () => void;
  on(event: "change", f: (entity: Entity<T>, component: string) => void): () => void;
  /** Any of the world's events, and the entity that emitted it. */
  on(event: "event", f: (name: string, fields: Fields, source: EntityId) => void): () => void;
  /** The world's scripts were reloaded, or {@link Client.fault} changed. */
  on(event: "reload" | "fault", f: () => void): () => void;
  /** The server turned the avatar to face this way, and the controls' yaw is now this. */
  on(event: "turn", f: (yaw: number) => void): () => void;
  /** One of {@link Client.views} came, changed or went. */
  on(event: "view", f: (name: keyof Views) => void): () => void;
  onView<Name extends keyof Views>(name: Name, f: (view: Views[Name]) => void): () => void;
  /** One of the world's events, by name. */
  onEvent<Name extends keyof T["events"] & string>(
    name: Name,
    f: (fields: T["events"][Name], source: EntityId) => void,
  ): () => void;
  /** One component being added, changed or removed on an entity in view. */
  onChange(component: keyof T["components"] & string, f: (entity: Entity<T>) => void): () => void;
  /** Says goodbye, so that the avatar leaves at once. */
  close(): void;
}
