// What a world declares: enough to draw it, and to offer its actions, with no code of its own.

/** x, y and z. */
export type Triple = readonly [number, number, number];

/** What a field may hold. */
export type FieldKind =
  | { type: "bool" | "entity" | "position" }
  | { type: "int"; min: number; max: number }
  | { type: "number" | "vector"; min: number; max: number; step: number }
  | { type: "enum"; options: readonly string[] }
  | { type: "text"; maxBytes: number }
  | { type: "list"; of: FieldKind; max: number }
  | { type: "map"; key: FieldKind; value: FieldKind; max: number }
  | { type: "record"; fields: readonly Field[] };

export type Field = FieldKind & { name: string };

/** A component, an action or an event. */
export interface Declaration {
  readonly name: string;
  readonly fields: readonly Field[];
}

/** `#rrggbb`, or a colour for each value of the field `by`, which is named as `Component.field`. */
export type Paint = string | { by: string; colours: Readonly<Record<string, string>> };

/** Upright, with its origin in the middle of its base. A ramp rises towards +z; a ring lies flat. */
export type Form = "box" | "ramp" | "cylinder" | "ball" | "cone" | "ring";

export interface Part {
  readonly shape: Form;
  readonly size: Triple;
  readonly at: Triple;
  /** Radians about its own middle: around x, then z, then y. */
  readonly turn: Triple;
  readonly colour?: Paint;
  readonly glow: boolean;
  readonly opacity: number;
  /** In a figure's hands: `at` is from the grip, with +z along the aim. */
  readonly held: boolean;
  /** `Component.field=value` */
  readonly when?: string;
}

export interface Look {
  /** `figure`, or an asset's path. */
  readonly model?: string;
  /** A model for each value of the `Component.field` in `by`. Other values get `model`. */
  readonly models?: { readonly by: string; readonly files: Readonly<Record<string, string>> };
  /** Of the model. Left out, it is 1. */
  readonly scale?: number;
  readonly colour?: Paint;
  readonly parts: readonly Part[];
  /** Each of these two is a `Component.field`. */
  readonly label?: string;
  readonly bar?: string;
  /** `spin`, `bob`, `aim`, `swing`, `fallen` or a model's clip, or a `Component.field` with one. */
  readonly animation?: string;
  readonly trail?: string;
  /** A lamp that the entity carries, `heightM` above its base. */
  readonly light?: {
    readonly colour: string;
    readonly rangeM: number;
    readonly intensity: number;
    readonly heightM: number;
  };
}

export type Body =
  "avatar" | "static" | "kinematic" | "dynamic" | "projectile" | "trigger" | "vehicle" | "walker";

export interface Prefab {
  readonly name: string;
  readonly body: Body;
  readonly collider?: { readonly shape: Form; readonly size: Triple };
  /** Where a vehicle's driver sits. */
  readonly seat?: Triple;
  readonly look: Look;
}

export interface Action extends Declaration {
  readonly rangeM: number;
  /** The prefabs that its entity fields must name. Empty allows any. */
  readonly targets: readonly string[];
  readonly aimed: boolean;
  readonly cooldownS: number;
  /** A capital letter, a digit, `Tab`, or `Mouse1` (left), `Mouse2` (right) or `Mouse3`. */
  readonly key?: string;
  readonly repeats: boolean;
  readonly prompt?: string;
  /** The event that its handler emits, which its own player can be shown at once. */
  readonly shows?: string;
}

export interface Effect {
  readonly kind: "beam" | "burst" | "text" | "sound";
  /** The event's position or entity field that a beam goes to, or that the others are at. */
  readonly at?: string;
  /** The event's field that a text shows. */
  readonly text?: string;
  /** `shot`, `boom`, `chime`, `thud` or `whoosh`, or an asset's path. */
  readonly sound?: string;
  readonly colour?: string;
  readonly sizeM?: number;
  readonly seconds?: number;
}

export interface WorldEvent extends Declaration {
  readonly effects: readonly Effect[];
}

export interface Input {
  readonly name: string;
  readonly key?: string;
}

/** By name. The engine's own components are listed in `docs/clients.md`. */
export interface Declarations {
  readonly components: ReadonlyMap<string, Declaration>;
  readonly prefabs: ReadonlyMap<string, Prefab>;
  readonly actions: ReadonlyMap<string, Action>;
  readonly events: ReadonlyMap<string, WorldEvent>;
  readonly inputs: ReadonlyMap<string, Input>;
}

/** A fixed piece of the map. */
export interface Piece {
  readonly shape: Form;
  readonly kind: "solid" | "ladder" | "water" | "decor";
  readonly at: Triple;
  readonly size: Triple;
  /** In radians. */
  readonly yaw: number;
  readonly colour?: string;
  readonly surface: "plain" | "concrete" | "brick" | "wood" | "metal" | "leaves" | "glow";
}

export interface ViewerSettings {
  readonly camera: "first_person" | "third_person";
  /** Set if the world has `/client/main.js`. It changes whenever a file in `/client/` does. */
  readonly module?: string;
  /** Whether the motor can crouch, and whether it can dash. */
  readonly crouches: boolean;
  readonly dashes: boolean;
}

export interface Item {
  readonly label: string;
  readonly description?: string;
  /** A path under `/client/`. */
  readonly icon?: string;
  readonly colour?: string;
  /** How many fit one slot. */
  readonly stack: number;
  readonly bulk: number;
  /** It also fills the role of its own name. */
  readonly roles: readonly string[];
  readonly quality: number;
  readonly durability?: number;
  /** How many of each role restore it. Empty if nothing does. */
  readonly repair: ReadonlyMap<string, number>;
  readonly use?: "consume" | "wear" | "keep";
}

export interface Recipe {
  readonly makes: string;
  readonly count: number;
  /** How many of each role. */
  readonly needs: ReadonlyMap<string, number>;
  readonly tool?: string;
  readonly station?: string;
  readonly seconds: number;
}

/** By name. */
export interface Catalogue {
  readonly items: ReadonlyMap<string, Item>;
  readonly recipes: ReadonlyMap<string, Recipe>;
  /** From a prefab to the station that it is. */
  readonly stations: ReadonlyMap<string, string>;
}
