// What a session needs and lacks, and in which order. Its shell does the fetching.
import type { PendingContent } from "../land/api.js";
import type { Blob } from "../wire/land.js";
import type { Decoded, Form } from "./decoding.js";

/** Lower goes first. */
const RANKS = { ground: 0, zone: 0, blend: 1, far: 2, model: 3, small: 4, large: 5 };
/** What is large is fetched only for something this near. */
const NEAR_M = 150;

export interface Want<F extends Form = Form> extends Omit<PendingContent, "bytes"> {
  readonly blob: Blob;
  readonly form: F;
  distanceM(): number;
  deliver(value: Decoded<F>): void;
}

export class Wants {
  /** Called when there may be something to start or to stop. */
  onChange: (() => void) | undefined;
  private readonly all = new Set<Want>();

  /** Returns a function that withdraws it. */
  add<F extends Form>(want: Want<F>): () => void {
    this.all.add(want);
    this.onChange?.();
    return () => this.remove(want);
  }

  has(want: Want): boolean {
    return this.all.has(want);
  }

  remove(want: Want): void {
    if (this.all.delete(want)) this.onChange?.();
  }

  /** The most urgent first. */
  inOrder(): Want[] {
    return Array.from(this.all, (want) => ({ want, distanceM: want.distanceM() }))
      .sort((a, b) => RANKS[a.want.kind] - RANKS[b.want.kind] || a.distanceM - b.distanceM)
      .map(({ want }) => want);
  }
}

/** Whether the avatar may have to wait for it. */
export function isVital({ kind }: Want): boolean {
  return RANKS[kind] === 0;
}

export function isDeferred(want: Want): boolean {
  return want.kind === "large" && !isNear(want.distanceM());
}

export function isNear(distanceM: number): boolean {
  return distanceM <= NEAR_M;
}
