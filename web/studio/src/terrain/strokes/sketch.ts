// One stroke as this page knows it: what each sample or cell was, and what it has become.
import type { Stroke } from "../../api/land.js";
import { blendOf, weightsOf } from "../brushes/painting.js";
import { cellOf, homesOf, type Part, PARTS } from "./grid.js";

/** Heights are in 64ths of a metre, and keep their fractions so that a light touch adds up. */
export interface Change {
  readonly x: number;
  readonly z: number;
  readonly before: number;
  after: number;
}

export interface Source {
  readonly samples: number;
  /** Nothing where no tile has loaded. */
  read(part: Part, x: number, z: number): number | undefined;
}

type Changes = Record<Part, Map<string, Change>>;

const noChanges = (): Changes => ({ heights: new Map(), blends: new Map(), objects: new Map() });

export class Sketch {
  readonly changes = noChanges();
  private unshown = noChanges();

  constructor(private readonly source: Source) {}

  /** What a stroke will do to the tiles that are loaded. */
  static of({ heights, blends, objects }: Stroke, source: Source): Sketch {
    const sketch = new Sketch(source);
    for (const [x, z, rise] of runs(heights, 3)) sketch.alter("heights", x, z, (it) => it + rise);
    for (const [x, z, ...more] of runs(blends, 6))
      sketch.alter("blends", x, z, (it) => blendOf(weightsOf(it).map((old, at) => old + more[at])));
    for (const [tileX, tileZ, index, old, pixel] of runs(objects, 5)) {
      const [x, z] = cellOf([tileX, tileZ, index], source.samples);
      sketch.alter("objects", x, z, (it) => (it === old ? pixel : it));
    }
    return sketch;
  }

  get size(): number {
    return PARTS.reduce((sum, part) => sum + this.changes[part].size, 0);
  }

  get(part: Part, x: number, z: number): number | undefined {
    return this.changes[part].get(`${x} ${z}`)?.after ?? this.source.read(part, x, z);
  }

  /** `alter` is given the value now, and that from before this stroke. */
  alter(part: Part, x: number, z: number, alter: (now: number, before: number) => number): void {
    const key = `${x} ${z}`;
    let change = this.changes[part].get(key);
    if (!change) {
      const before = this.source.read(part, x, z);
      if (before === undefined) return;
      this.changes[part].set(key, (change = { x, z, before, after: before }));
    }
    change.after = alter(change.after, change.before);
    this.unshown[part].set(key, change);
  }

  /** What has been altered since this was last called. */
  takeUnshown(): Changes {
    const { unshown } = this;
    this.unshown = noChanges();
    return unshown;
  }

  /** Nothing if it has changed nothing. */
  toStroke(verb: string): Stroke | undefined {
    const made = (part: Part) =>
      [...this.changes[part].values()].filter((it) => Math.round(it.after) !== it.before);
    const heights = made("heights").flatMap((it) => [it.x, it.z, Math.round(it.after) - it.before]);
    const blends = made("blends").flatMap(({ x, z, before, after }) => {
      const old = weightsOf(before);
      return [x, z, ...weightsOf(after).map((weight, at) => weight - old[at])];
    });
    const objects = made("objects").flatMap(({ x, z, before, after }) => [
      ...homesOf("objects", this.source.samples, x, z)[0],
      before,
      after,
    ]);
    const isEmpty = heights.length + blends.length + objects.length === 0;
    return isEmpty ? undefined : { verb, heights, blends, objects };
  }
}

function* runs(numbers: readonly number[], length: number): Generator<number[]> {
  for (let at = 0; at < numbers.length; at += length) yield numbers.slice(at, at + length);
}
