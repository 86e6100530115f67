// What a tool does from the press of the button to its release.
import type { Pair, Vec3 } from "@throng/client";
import type { Pen } from "../spectator/pen.js";
import type { Sketch } from "./strokes/sketch.js";

export interface Pointer {
  /** In CSS pixels from the view's top left. */
  readonly px: Pair;
  /** The ground under it. */
  readonly atM: Vec3 | undefined;
  readonly hasShift: boolean;
}

export interface Gesture {
  /** For the log of changes. */
  readonly verb: string;
  /** Called at the press, at each move, and often while the button is held. */
  advance(sketch: Sketch, pointer: Pointer, elapsedS: number): void;
  mark?(pen: Pen): void;
}
