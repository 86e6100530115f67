// Rations the time that loading and unloading may take from each frame.

const SLICE_MS = 1;
/** Longer than a frame at 60 Hz. */
const REST_MS = 17;
/** After this long behind, each slice is twice the last, so that a backlog cannot grow for ever. */
const PATIENCE_MS = 2000;

export class Pace {
  private sliceMs = SLICE_MS;
  private spentMs = 0;
  private startedAtMs = 0;
  private renewsAtMs = 0;
  private behindSinceMs: number | undefined;

  /** Work was left over the last time. */
  get isBehind(): boolean {
    return this.behindSinceMs !== undefined;
  }

  get hasTime(): boolean {
    return this.spentMs + performance.now() - this.startedAtMs < this.sliceMs;
  }

  start(): void {
    const nowMs = (this.startedAtMs = performance.now());
    if (nowMs < this.renewsAtMs) return;
    const isOverdue = nowMs - (this.behindSinceMs ?? nowMs) > PATIENCE_MS;
    this.sliceMs = isOverdue ? 2 * this.sliceMs : SLICE_MS;
    this.spentMs = 0;
    this.renewsAtMs = nowMs + REST_MS;
  }

  /** Returns how long it is until there is time again. */
  stop(isBehind: boolean): number {
    const nowMs = performance.now();
    const hadTime = this.spentMs < this.sliceMs;
    this.spentMs += nowMs - this.startedAtMs;
    if (hadTime && this.spentMs >= this.sliceMs) this.renewsAtMs = nowMs + REST_MS;
    this.behindSinceMs = isBehind ? (this.behindSinceMs ?? nowMs) : undefined;
    return Math.ceil(this.renewsAtMs - nowMs);
  }
}
