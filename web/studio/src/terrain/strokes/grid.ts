// Coordinates that run on across tiles, so that nothing that uses them can leave a seam.
//
// Heights and blends are at samples, and neighbouring tiles share those of their edge. Objects are
// in cells, of which a tile has as many along a side as it has samples, and shares none.

export const PARTS = ["heights", "blends", "objects"] as const;
export type Part = (typeof PARTS)[number];

/** A tile's x and z, and an index in its pictures. */
export type Home = [x: number, z: number, index: number];

/** From one tile's first sample or cell to the next tile's. */
export function periodOf(part: Part, samples: number): number {
  return part === "objects" ? samples : samples - 1;
}

/** Every tile that has a sample or a cell: up to four for a sample on a corner. */
export function homesOf(part: Part, samples: number, x: number, z: number): Home[] {
  const period = periodOf(part, samples);
  const along = (at: number) => {
    const tile = Math.floor(at / period);
    const own = [tile, at - tile * period];
    return own[1] === 0 && period < samples ? [own, [tile - 1, period]] : [own];
  };
  return along(z).flatMap(([tileZ, row]) =>
    along(x).map(([tileX, column]): Home => [tileX, tileZ, row * samples + column]),
  );
}

export function cellOf([tileX, tileZ, index]: Home, samples: number): [number, number] {
  return [tileX * samples + (index % samples), tileZ * samples + Math.floor(index / samples)];
}
