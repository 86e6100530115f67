// Turns the world's events, and the player's own actions, into effects that have a place.
import type { Action, Client, Effect, EntityId, Fields, Value, Vec3 } from "@throng/client";
import { Vector3 } from "three";
import type { Connection } from "../connection.js";
import { directionOf, type Heading } from "../controls/viewpoint.js";
import { prefabOf } from "../world/entities.js";
import { textOf } from "../world/fields.js";
import type { Spectacle } from "../world/spectacle.js";

/** The server's copy of a foreseen event comes within this long. */
const ECHO_MS = 3_000;
const CHEST_M = 1.25;
/** Of a walker's height. */
const CHEST_SHARE = 0.7;

/** An entity may leave before its effect ends, so the point where it was is kept too. */
export interface Anchor {
  readonly entity?: EntityId;
  readonly atM: Vector3;
}

export interface Cue {
  readonly effect: Effect;
  /** The emitter. */
  readonly from: Anchor;
  /** What the effect's `at` names, or else the emitter. */
  readonly to: Anchor;
  readonly text: string;
}

export class Cues {
  onCue: ((cue: Cue) => void)[] = [];
  /** Called when the player sends an aimed action. */
  onShot: (() => void) | undefined;
  private readonly foreseenAtMs = new Map<string, number>();

  constructor(private readonly connection: Connection) {
    connection.eachClient((client) => {
      client.on("event", (name, fields, source) => {
        const sinceMs = performance.now() - (this.foreseenAtMs.get(name) ?? -Infinity);
        const isEcho = source === client.avatar && sinceMs < ECHO_MS;
        for (const effect of client.world?.events.get(name)?.effects ?? []) {
          if (!isEcho || !isForeseeable(effect)) this.play(effect, source, fields);
        }
      });
    });
  }

  /** Plays what an action that was just sent `shows`. */
  foresee(action: Action, fields: Fields, aim: Heading): void {
    const { client } = this.connection;
    if (action.aimed) this.onShot?.();
    const event = action.shows === undefined ? undefined : client.world?.events.get(action.shows);
    const eye = client.eye();
    if (!event || !eye || client.avatar === undefined) return;
    this.foreseenAtMs.set(event.name, performance.now());
    const end = directionOf(aim).multiplyScalar(action.rangeM).add(eye);
    const target = action.aimed ? (client.ray(eye, end)?.at ?? end) : Object.values(fields)[0];
    for (const effect of event.effects.filter(isForeseeable)) {
      this.play(effect, client.avatar, { [effect.at ?? ""]: target ?? client.avatar });
    }
  }

  private play(effect: Effect, source: EntityId, fields: Fields): void {
    const { client } = this.connection;
    const from = anchorOf(client, source);
    const to = effect.at === undefined ? from : anchorOf(client, fields[effect.at]);
    if (!to || (effect.kind === "beam" && !from)) return;
    const text = effect.text === undefined ? "" : textOf(fields[effect.text]);
    for (const hear of this.onCue) hear({ effect, from: from ?? to, to, text });
  }
}

/** Brings an anchor to the middle of its entity, if that is still in view. */
export function follow(client: Spectacle, { entity, atM }: Anchor): boolean {
  const pose = entity === undefined ? undefined : client.pose(entity);
  if (entity === undefined || !pose) return false;
  const prefab = prefabOf(client, client.entities.get(entity));
  const share = prefab?.body === "walker" ? CHEST_SHARE : 0.5;
  const aboveM = prefab?.body === "avatar" ? CHEST_M : (prefab?.collider?.size[1] ?? 0) * share;
  atM.set(pose.x, pose.y + aboveM, pose.z);
  return true;
}

/** Only the server knows what a text will say. */
function isForeseeable(effect: Effect): boolean {
  return effect.kind !== "text";
}

function anchorOf(client: Client, value: Value | undefined): Anchor | undefined {
  if (typeof value === "bigint") {
    const anchor = { entity: value, atM: new Vector3() };
    return follow(client, anchor) ? anchor : undefined;
  }
  const isPoint = typeof value === "object" && value !== null && "x" in value;
  return isPoint ? { atM: new Vector3().copy(value as Vec3) } : undefined;
}
