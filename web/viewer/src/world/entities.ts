// Answers questions about entities from their prefabs and the engine's own components.
import type { Client, Entity, EntityId, Prefab, Vec3 } from "@throng/client";
import { Vector3 } from "three";

/** Bounds the work of looking through a crowd. */
const MAX_BODIES_PASSED = 6;
const PAST_BODY_M = 0.4;

export function ownEntity(client: Client): Entity | undefined {
  return client.avatar === undefined ? undefined : client.entities.get(client.avatar);
}

export function prefabOf(
  client: Pick<Client, "world">,
  entity: Entity | undefined,
): Prefab | undefined {
  return entity && client.world?.prefabs.get(entity.prefab);
}

export function walks({ body }: Prefab): boolean {
  return body === "avatar" || body === "walker";
}

/** From the player's avatar: Infinity if either is not in view. */
export function distanceToM(client: Client, id: EntityId): number {
  const own = client.avatar === undefined ? undefined : client.pose(client.avatar);
  const other = client.pose(id);
  return own && other ? Math.hypot(other.x - own.x, other.y - own.y, other.z - own.z) : Infinity;
}

export function stanceOf(entity: Entity | undefined): string {
  const state = entity?.components.Stance?.state;
  return typeof state === "string" ? state : "standing";
}

export function parentOf(entity: Entity): EntityId | undefined {
  const parent = entity.components.Attachment?.parent;
  return typeof parent === "bigint" ? parent : undefined;
}

export function ownVehicle(client: Client): Entity | undefined {
  if (stanceOf(ownEntity(client)) !== "driving") return undefined;
  for (const entity of client.entities.values()) {
    const isOwn = parentOf(entity) === client.avatar;
    if (isOwn && prefabOf(client, entity)?.body === "vehicle") return entity;
  }
  return undefined;
}

/** How far a line goes before terrain, scenery or a static entity stops it: Infinity if none does. */
export function clearM(client: Client, from: Vec3, to: Vec3, ignored?: EntityId): number {
  const direction = new Vector3().subVectors(to, from);
  const lengthM = direction.length();
  direction.normalize();
  let goneM = 0;
  for (let passed = 0; passed < MAX_BODIES_PASSED && goneM < lengthM; passed++) {
    const hit = client.ray(direction.clone().multiplyScalar(goneM).add(from), to);
    if (!hit) break;
    goneM += hit.distanceM;
    if (hit.entity === undefined) return goneM;
    const isStatic = prefabOf(client, client.entities.get(hit.entity))?.body === "static";
    if (isStatic && hit.entity !== ignored) return goneM;
    goneM += PAST_BODY_M;
  }
  return Infinity;
}
