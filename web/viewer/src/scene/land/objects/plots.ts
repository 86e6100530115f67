// Sorts a tile's objects by kind into small squares, so that a frame can pass over most at once.
import type { Tile } from "@throng/client";
import { Box3, Euler, Quaternion, Sphere, Vector3 } from "three";

const PLOT_M = 48;
const OBJECTS_PER_STEP = 256;
/** For each object: x, y and z from the tile's corner, and then its turn as a quaternion. */
export const STRIDE = 7;

export interface Plot {
  readonly kind: number;
  /** About its objects' bases, from the tile's corner. */
  readonly boundsM: Sphere;
  readonly objects: Float32Array;
}

export function* plotsOf(tile: Tile): Generator<void, Plot[]> {
  const [cornerX, cornerZ] = tile.cornerM;
  const across = Math.ceil(tile.sideM / PLOT_M) + 1;
  const found = new Map<number, { kind: number; box: Box3; numbers: number[] }>();
  const [at, angles, turn] = [new Vector3(), new Euler(), new Quaternion()];
  let count = 0;
  for (const { kind, x, y, z, yaw, pitch, roll } of tile.objects()) {
    if (count++ % OBJECTS_PER_STEP === 0) yield;
    at.set(x - cornerX, y, z - cornerZ);
    const key = (kind * across + Math.floor(at.z / PLOT_M)) * across + Math.floor(at.x / PLOT_M);
    let plot = found.get(key);
    if (!plot) found.set(key, (plot = { kind, box: new Box3(), numbers: [] }));
    turn.setFromEuler(angles.set(pitch, yaw, roll, "YXZ"));
    plot.box.expandByPoint(at);
    plot.numbers.push(at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w);
  }
  const plots: Plot[] = [];
  for (const { kind, box, numbers } of found.values()) {
    if (plots.length % OBJECTS_PER_STEP === 0) yield;
    const boundsM = box.getBoundingSphere(new Sphere());
    plots.push({ kind, boundsM, objects: new Float32Array(numbers) });
  }
  return plots;
}
