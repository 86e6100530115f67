// Joints, and the tracks of the clips that move them.
import { quaternion } from "./glb.mjs";
import { times } from "./shapes.mjs";

export const [X, Y, Z] = [0, 1, 2];
const KEYS = 8;

export const joint = (name, parent, at, ...parts) => ({ name, parent, at, faces: parts.flat() });

const loop = (valueAt) => times(KEYS + 1, (key) => valueAt((2 * Math.PI * key) / KEYS));

/** `radiansAt` is given the angle through the loop. */
export function swing(name, axis, radiansAt) {
  return [name, "rotation", loop((at) => quaternion(axis, radiansAt(at)))];
}

/** `placeAt` is given the angle through the loop, and gives a place from the parent's pivot. */
export function shift(name, placeAt) {
  return [name, "translation", loop(placeAt)];
}

/** Turns through some angles at even steps. With one, it holds that. */
export function turn(name, axis, ...radians) {
  const keys = radians.length > 1 ? radians : [...radians, ...radians];
  return [name, "rotation", keys.map((angle) => quaternion(axis, angle))];
}
