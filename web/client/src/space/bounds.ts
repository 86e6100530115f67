// Rectangles of ground.

/** The least x and z, and then the greatest. */
export type Bounds = readonly [number, number, number, number];

export function boundsAround(x: number, z: number, reachM: number): Bounds {
  return [x - reachM, z - reachM, x + reachM, z + reachM];
}

export function joined(a: Bounds, b: Bounds): Bounds {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

export function grown(bounds: Bounds, byM: number): Bounds {
  return [bounds[0] - byM, bounds[1] - byM, bounds[2] + byM, bounds[3] + byM];
}

/** Zero within them. */
export function distanceToM(bounds: Bounds, x: number, z: number): number {
  const xM = Math.max(bounds[0] - x, x - bounds[2], 0);
  const zM = Math.max(bounds[1] - z, z - bounds[3], 0);
  return Math.sqrt(xM * xM + zM * zM);
}

/** The first and the last column and row of a grid that they reach into. */
export function inGrid(bounds: Bounds, sideM: number): Bounds {
  const index = (side: number) => Math.floor(bounds[side] / sideM);
  return [index(0), index(1), index(2), index(3)];
}
