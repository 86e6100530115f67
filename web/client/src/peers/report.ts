// What one peer tells another: where its avatar will be after a tick.
import type { Pose } from "../api.js";
import { yawFromRadians, yawToRadians } from "../space/yaw.js";

export interface Report extends Pose {
  tick: number;
}

const VERSION = 1;
const BYTES = 31;

/** On the wire, a tick is the server's own. Here it counts from `origin`. */
export function encodeReport(origin: number, { tick, x, y, z, yaw }: Report): ArrayBuffer {
  const view = new DataView(new ArrayBuffer(BYTES));
  view.setUint8(0, VERSION);
  view.setUint32(1, (origin + tick) >>> 0, true);
  [x, y, z].forEach((metres, axis) => view.setFloat64(5 + 8 * axis, metres, true));
  view.setUint16(29, yawFromRadians(yaw), true);
  return view.buffer;
}

/** Gives nothing for whatever else a peer may send. */
export function decodeReport(origin: number, data: unknown): Report | undefined {
  if (!(data instanceof ArrayBuffer) || data.byteLength !== BYTES) return undefined;
  const view = new DataView(data);
  const [x, y, z] = [0, 1, 2].map((axis) => view.getFloat64(5 + 8 * axis, true));
  if (view.getUint8(0) !== VERSION || !Number.isFinite(x + y + z)) return undefined;
  const tick = (view.getUint32(1, true) - origin) | 0;
  return { tick, x, y, z, yaw: yawToRadians(view.getUint16(29, true)) };
}
