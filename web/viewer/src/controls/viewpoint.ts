// Chooses the kind of camera, and works out what its crosshair covers. No frame need be drawn for
// either: an aiming camera always lies on the line of the gaze through its pivot.
import type { Client, Vec3, WorldInfo } from "@throng/client";
import { Vector3 } from "three";
import { clearM, ownEntity, ownVehicle, prefabOf, stanceOf } from "../world/entities.js";

const SHOULDER = { rightM: 0.7, upM: 0.3, clearanceM: 0.25 };
const CHASE_ABOVE_ROOF_M = 1.3;
const AIM_RANGE_M = 500;
/** Aiming at anything nearer would swing the avatar sideways. */
const MIN_AIM_M = 2;

export type Viewpoint = "orbit" | "shoulder" | "eyes" | "chase";

/** Angles as in the client's controls. */
export interface Heading {
  yaw: number;
  pitch: number;
}

export function viewpointOf(client: Client): Viewpoint {
  if (stanceOf(ownEntity(client)) === "driving") return "chase";
  if (client.world?.viewer.camera === "first_person") return "eyes";
  return aims(client.world) ? "shoulder" : "orbit";
}

/** Whether the world is played with a crosshair and a captured mouse. */
export function aims(world: WorldInfo | undefined): boolean {
  if (world?.viewer.camera === "first_person") return true;
  for (const action of world?.actions.values() ?? []) if (action.aimed) return true;
  return false;
}

export function directionOf({ yaw, pitch }: Heading): Vector3 {
  return new Vector3().setFromSphericalCoords(1, Math.PI / 2 - pitch, yaw);
}

/** The point that an aiming camera turns about. */
export function pivotOf(client: Client, yaw: number): Vector3 | undefined {
  const eye = client.eye();
  if (!eye) return undefined;
  const viewpoint = viewpointOf(client);
  const offset = new Vector3();
  if (viewpoint === "shoulder") {
    offset.set(-Math.cos(yaw) * SHOULDER.rightM, SHOULDER.upM, Math.sin(yaw) * SHOULDER.rightM);
  } else if (viewpoint === "chase" && client.avatar !== undefined) {
    const roofM = prefabOf(client, ownVehicle(client))?.collider?.size[1] ?? 1;
    const baseM = client.pose(client.avatar)?.y ?? eye.y;
    offset.y = Math.max(baseM + roofM + CHASE_ABOVE_ROOF_M - eye.y, 0);
  } else {
    return offset.copy(eye);
  }
  const wantedM = offset.length();
  const probe = offset.clone().setLength(wantedM + SHOULDER.clearanceM);
  const roomM = clearM(client, eye, probe.add(eye)) - SHOULDER.clearanceM;
  return offset.setLength(Math.max(Math.min(wantedM, roomM), 0)).add(eye);
}

/** The way from the avatar's eye to what the crosshair covers. */
export function aimOf(client: Client, gaze: Heading): Heading {
  const [eye, pivot] = [client.eye(), pivotOf(client, gaze.yaw)];
  if (!eye || !pivot || viewpointOf(client) === "eyes") return { yaw: gaze.yaw, pitch: gaze.pitch };
  const along = (metres: number): Vec3 => directionOf(gaze).multiplyScalar(metres).add(pivot);
  const distanceM = client.ray(pivot, along(AIM_RANGE_M))?.distanceM ?? AIM_RANGE_M;
  const { x, y, z } = new Vector3().subVectors(along(Math.max(distanceM, MIN_AIM_M)), eye);
  return { yaw: Math.atan2(x, z), pitch: Math.atan2(y, Math.hypot(x, z)) };
}

/** The turn from one angle to another, the short way round. */
export function turnBetween(from: number, to: number): number {
  return Math.atan2(Math.sin(to - from), Math.cos(to - from));
}
