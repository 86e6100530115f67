// Schemas: the components, prefabs, actions, events and inputs that a world declares.
//
// An id means the same bytes for as long as a server runs. A reload that changes a shape gives it
// a new id and retires the old, so whatever is still on its way can be read.
import type {
  Action,
  Declarations,
  WorldEvent,
  Input,
  Prefab,
  Declaration,
} from "../declarations.js";
import { Undeclared } from "./bits.js";
import * as json from "./json.js";
import { readShape } from "./kind.js";
import { readCollider, readEffect, readLook } from "./look.js";

/** The ids of those of the engine's own components that the client acts on. */
export const ATTACHMENT = 0;
export const STANCE = 1;
export const TILT = 4;
export const INTANGIBLE = 5;
export const BEACON = 6;

const BODIES = [
  "avatar",
  "static",
  "kinematic",
  "dynamic",
  "projectile",
  "trigger",
  "vehicle",
  "walker",
] as const;

/** One place in one of a schema's lists. */
export interface Listed<T> {
  readonly id: number;
  readonly retired: boolean;
  /** What a game sees of it. */
  readonly declared: T;
}

export interface ListedPrefab extends Listed<Prefab> {
  readonly vehicle: VehicleSettings | undefined;
}

export interface VehicleSettings {
  readonly topMPerS: number;
  readonly accelerationMPerS2: number;
  readonly turnRadiusM: number;
  /** How quickly it stops sliding sideways. */
  readonly gripMPerS2: number;
}

export interface ListedAction extends Listed<Action> {
  readonly result: Declaration;
  readonly cost: Cost | undefined;
}

/** What an action takes from a whole-number field of the avatar. */
export interface Cost {
  readonly component: number;
  readonly field: string;
  readonly amount: number;
}

export interface Schema {
  readonly components: readonly Listed<Declaration>[];
  readonly prefabs: readonly ListedPrefab[];
  readonly actions: readonly ListedAction[];
  readonly events: readonly Listed<WorldEvent>[];
  readonly inputs: readonly Listed<Input>[];
}

export function lookUp<T>(list: readonly T[], id: number): T {
  if (id >= list.length) throw new Undeclared();
  return list[id];
}

export function find<T extends Listed<{ name: string }>>(
  list: readonly T[],
  name: string,
): T | undefined {
  return list.find(({ declared, retired }) => !retired && declared.name === name);
}

export function currentDeclarations(schema: Schema): Declarations {
  return {
    components: byName(schema.components),
    prefabs: byName(schema.prefabs),
    actions: byName(schema.actions),
    events: byName(schema.events),
    inputs: byName(schema.inputs),
  };
}

function byName<T extends { name: string }>(list: readonly Listed<T>[]): Map<string, T> {
  const current = list.filter(({ retired }) => !retired);
  return new Map(current.map(({ declared }) => [declared.name, declared]));
}

export function readSchema(value: unknown): Schema {
  const schema = json.object(value);
  const others = {
    components: readList(schema.components, (entry) => ({ declared: readShape(entry) })),
    prefabs: readList(schema.prefabs, readPrefab),
    events: readList(schema.events, (entry) => ({
      declared: { ...readShape(entry), effects: json.list(entry.effects ?? [], readEffect) },
    })),
    inputs: readList(schema.inputs, ({ name, key }) => ({
      declared: { name: json.text(name), key: json.optional(key, json.text) },
    })),
  };
  return { ...others, actions: readList(schema.actions, (entry) => readAction(entry, others)) };
}

function readList<T>(value: unknown, read: (entry: json.JsonObject) => T) {
  const entries = json.list(value, json.object);
  return entries.map((entry, id) => ({ id, retired: json.flag(entry.retired), ...read(entry) }));
}

function readPrefab(prefab: json.JsonObject): Pick<ListedPrefab, "declared" | "vehicle"> {
  const vehicle = json.optional(prefab.vehicle, json.object);
  return {
    declared: {
      name: json.text(prefab.name),
      body: json.oneOf(prefab.body, BODIES),
      collider: json.optional(prefab.collider, readCollider),
      seat: vehicle && json.triple(vehicle.seat),
      look: readLook(prefab.look ?? {}),
    },
    vehicle: vehicle && {
      topMPerS: json.real(vehicle.top_m_per_s),
      accelerationMPerS2: json.real(vehicle.acceleration_m_per_s2),
      turnRadiusM: json.real(vehicle.turn_radius_m),
      gripMPerS2: json.real(vehicle.grip_m_per_s2),
    },
  };
}

function readAction(
  action: json.JsonObject,
  { components, prefabs, events }: Omit<Schema, "actions">,
): Pick<ListedAction, "declared" | "result" | "cost"> {
  const cost = json.optional(action.cost, json.object);
  const payer = cost && pick(components, cost.component);
  return {
    declared: {
      ...readShape(action),
      rangeM: json.real(action.range_m),
      targets: json.list(action.targets, (id) => pick(prefabs, id).declared.name),
      aimed: json.flag(action.aimed),
      cooldownS: json.real(action.cooldown_s),
      key: json.optional(action.key, json.text),
      repeats: json.flag(action.repeats),
      prompt: json.optional(action.prompt, json.text),
      shows: json.optional(action.shows, (id) => pick(events, id).declared.name),
    },
    result: readShape(action.result),
    cost: payer && {
      component: payer.id,
      field: pick(payer.declared.fields, cost.field).name,
      amount: json.whole(cost.amount, Number.MIN_SAFE_INTEGER),
    },
  };
}

function pick<T>(list: readonly T[], position: unknown): T {
  return list[json.whole(position, 0, list.length - 1)];
}
