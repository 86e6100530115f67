// The entities that frames tell of, and where each is between the last two frames.
import type { Entity, EntityId, Fields, Pose, Value } from "@throng/client";
import { turnBetween } from "@throng/viewer";
import type { Json } from "../api/values.js";
import type { Frame } from "../api/replay.js";
import type { Schema } from "../sdk.js";

const POSE_STRIDE = 6;
/** Anything that goes further between two frames was teleported. */
const MAX_GLIDE_M = 20;

export type Stance = Pose & { pitch: number };

export interface Member {
  readonly entity: Entity & { components: Record<string, Fields> };
  isPlayer: boolean;
  viewM: number;
  from?: Stance;
  to?: Stance;
  /** The count of frames when it last moved. */
  movedIn: number;
}

export class Cast {
  members = new Map<EntityId, Member>();
  /** How far it is from the frame before the last to the last, from 0 to 1. */
  share = 1;
  private slots: (Member | undefined)[] = [];
  private frames = 0;

  get players(): Member[] {
    return [...this.members.values()].filter(({ isPlayer }) => isPlayer);
  }

  /** A frame that `isWhole` has every entity. Those that stay keep their objects. */
  apply(frame: Frame, schema: Schema, isWhole: boolean): void {
    const known = this.members;
    this.frames += 1;
    if (isWhole) [this.members, this.slots] = [new Map(), []];
    for (const slot of frame.went) {
      const member = this.slots[slot];
      if (member) this.members.delete(member.entity.id);
      this.slots[slot] = undefined;
    }
    for (const came of frame.came) this.admit(came, schema, known);
    for (let at = 0; at < frame.poses.length; at += POSE_STRIDE) {
      const [slot, x, y, z, yaw, pitch] = frame.poses.slice(at, at + POSE_STRIDE);
      const member = this.slots[slot];
      if (!member) continue;
      const { to: last } = member;
      member.from = last && Math.hypot(x - last.x, z - last.z) < MAX_GLIDE_M ? last : undefined;
      member.to = { x, y, z, yaw, pitch };
      member.movedIn = this.frames;
    }
    for (const [slot, index, values] of frame.components) {
      const [components, listed] = [this.slots[slot]?.entity.components, schema.components[index]];
      if (!components || !listed) continue;
      const { name, fields } = listed.declared;
      if (values)
        components[name] = Object.fromEntries(fields.map((it, at) => [it.name, read(values[at])]));
      // After a reload the name may be that of the component that took its place.
      else if (!listed.retired) delete components[name];
    }
  }

  stance(id: EntityId): Stance | undefined {
    const member = this.members.get(id);
    if (!member?.to || !member.from || member.movedIn !== this.frames) return member?.to;
    const { from, to } = member;
    const mix = (key: keyof Stance) => from[key] + (to[key] - from[key]) * this.share;
    const yaw = from.yaw + turnBetween(from.yaw, to.yaw) * this.share;
    return { x: mix("x"), y: mix("y"), z: mix("z"), yaw, pitch: mix("pitch") };
  }

  /** All of them, or those within a player's range. */
  entities(seenBy?: EntityId): Map<EntityId, Entity> {
    const viewer = seenBy === undefined ? undefined : this.members.get(seenBy);
    const [eye, rangeM] = [viewer?.to, viewer?.viewM ?? Infinity];
    const entities = new Map<EntityId, Entity>();
    for (const [id, { entity, to }] of this.members) {
      if (to && (!eye || Math.hypot(to.x - eye.x, to.z - eye.z) <= rangeM))
        entities.set(id, entity);
    }
    return entities;
  }

  private admit(came: Frame["came"][number], schema: Schema, known: Map<EntityId, Member>): void {
    const [id, prefab] = [BigInt(came.id), schema.prefabs[came.prefab]?.declared.name];
    if (prefab === undefined) return;
    const old = known.get(id);
    const entity = old?.entity.prefab === prefab ? old.entity : { id, prefab, components: {} };
    // With no prototype, a component may have any name.
    entity.components = Object.create(null);
    const member = { ...old, entity, isPlayer: came.is_player, viewM: came.view_m, movedIn: 0 };
    this.members.set(id, (this.slots[came.slot] = member));
  }
}

export function nameOf({ entity }: Member): string {
  const name = entity.components.Name?.text;
  return typeof name === "string" && name !== "" ? name : `${entity.prefab} ${entity.id}`;
}

/** From the form in which values are saved to that of the SDK. */
function read(value: Json = null): Value {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => read(item));
  const { entity, vector, map, record } = value;
  if (Array.isArray(vector)) {
    const [x, y, z] = vector as number[];
    return { x, y, z };
  }
  if (map) return new Map((map as Json[][]).map(([key, item]) => [read(key), read(item)]));
  if (record)
    return Object.fromEntries(Object.entries(record).map(([name, item]) => [name, read(item)]));
  return typeof entity === "string" ? BigInt(entity) : null;
}
