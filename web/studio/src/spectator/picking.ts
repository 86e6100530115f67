// Finds the ground under a pixel.
import type { Vec3 } from "@throng/client";
import type { Camera } from "@throng/viewer";
import type { HeightM } from "./orbit.js";

const STEP = { leastM: 0.25, share: 0.005 };
const RANGE_M = 2000;
const BISECTIONS = 10;

/** `u` and `v` run from 0 to 1, rightwards and downwards over the frame. */
export function groundAt(camera: Camera, u: number, v: number, heightM: HeightM): Vec3 | undefined {
  const { eyeM, lens } = camera;
  const direction = eyeM
    .clone()
    .set(2 * u - 1, 1 - 2 * v, 0.5)
    .unproject(lens)
    .normalize();
  const along = (metres: number) => eyeM.clone().addScaledVector(direction, metres);
  const isUnder = ({ x, y, z }: Vec3) => y <= (heightM(x, z) ?? -Infinity);
  let [nearM, farM] = [0, STEP.leastM];
  for (; !isUnder(along(farM)); farM += Math.max(STEP.leastM, farM * STEP.share)) {
    if (farM > RANGE_M) return undefined;
    nearM = farM;
  }
  for (let round = 0; round < BISECTIONS; round++) {
    const middleM = (nearM + farM) / 2;
    if (isUnder(along(middleM))) farM = middleM;
    else nearM = middleM;
  }
  const hit = along(farM);
  // A ray that comes in beneath the edge of what is loaded has struck nothing.
  return (heightM(hit.x, hit.z) ?? 0) - hit.y < STEP.leastM ? hit : undefined;
}
