// What a session tells its shell.
import type { Entity, EntityId, Fields, Outcome, Status } from "../api.js";
import type { Tile, Zone } from "../land/api.js";
import { lookUp, type Schema } from "../wire/schema.js";
import { decodeFields } from "../wire/values.js";

/** Names an action that was sent, in the answer to it. */
export type Ticket = number;

/** Something that has changed, with the arguments of its callback. The mirror already shows it. */
export type SessionEvent =
  | [kind: "status", status: Status]
  | [kind: "enter" | "exit", entity: Entity]
  | [kind: "change", entity: Entity, component: string]
  | [kind: "event", name: string, fields: Fields, source: EntityId]
  | [kind: "answer", ticket: Ticket, outcome: Outcome]
  | [kind: "view", name: string, value: unknown]
  | [kind: "turn", yaw: number]
  | [kind: "tile" | "dropTile", tile: Tile]
  | [kind: "zone" | "dropZone", zone: Zone]
  | [kind: "asset", path: string]
  | [kind: "reload" | "fault" | "regions"];

export function emitted(
  schema: Schema,
  id: number,
  source: EntityId,
  value: Uint8Array,
): SessionEvent {
  const shape = lookUp(schema.events, id).declared;
  return ["event", shape.name, decodeFields(shape, value), source];
}
