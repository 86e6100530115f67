// An object as a pixel of objects.png: its kind, its yaw in 64ths of a turn, and its tilt.

export const YAW_STEPS = 64;

const YAW_SHIFT = 10;
const LEVEL = (16 << 5) | 16;

export function pixelOf(kind: number, yaw: number): number {
  return turned(kind * 0x1_0000 + LEVEL, yaw);
}

export function kindOf(pixel: number): number {
  return pixel >>> 16;
}

export function yawOf(pixel: number): number {
  return (pixel >>> YAW_SHIFT) & (YAW_STEPS - 1);
}

export function turned(pixel: number, steps: number): number {
  const yaw = (yawOf(pixel) + Math.round(steps)) & (YAW_STEPS - 1);
  return pixel + ((yaw - yawOf(pixel)) << YAW_SHIFT);
}
