// Glides each dot from where it was drawn to where the server last saw it.
import type { Id } from "../api/values.js";
import type { Dot } from "../api/live.js";

/** A longer move is a teleport, and is not glided. */
const JUMP_M = 30;
const LONGEST_MS = 600;

export class Motion {
  private from = new Map<Id, [number, number]>();
  private dots: readonly Dot[] = [];
  private sinceMs = 0;
  private spanMs = 1;

  take(dots: readonly Dot[], nowMs: number): void {
    const drawn = new Map(this.dots.map((dot) => [dot.id, this.placeOf(dot, nowMs)]));
    this.from = new Map();
    for (const { id, at } of dots) {
      const was = drawn.get(id);
      const movedM = was ? Math.hypot(at[0] - was[0], at[2] - was[1]) : 0;
      if (was && movedM > 0.01 && movedM < JUMP_M) this.from.set(id, was);
    }
    this.spanMs = Math.min(Math.max(nowMs - this.sinceMs, 1), LONGEST_MS);
    [this.dots, this.sinceMs] = [dots, nowMs];
  }

  placeOf({ id, at: [x, , z] }: Dot, nowMs: number): [number, number] {
    const from = this.from.get(id);
    const left = 1 - (nowMs - this.sinceMs) / this.spanMs;
    return from && left > 0 ? [x + (from[0] - x) * left, z + (from[1] - z) * left] : [x, z];
  }

  isMoving(nowMs: number): boolean {
    return this.from.size > 0 && nowMs < this.sinceMs + this.spanMs;
  }
}
