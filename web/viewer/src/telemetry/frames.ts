// Tells the server now and then how long frames take, and how long the player waited for content.
import type { Client } from "@throng/client";
import { allowsTelemetry } from "./consent.js";

const PERIOD_MS = 10_000;
const PERCENTILE = 0.95;

export class FrameMeter {
  private framesMs: number[] = [];
  private spanMs = 0;
  private stallMs = 0;
  private lastAtMs: number | undefined;

  /** Leaves out the time since the last frame, which in a hidden tab is no frame's. */
  restart(): void {
    this.lastAtMs = undefined;
  }

  count(client: Pick<Client, "reportPerformance">, nowMs: number, isStalled: boolean): void {
    const { lastAtMs, framesMs } = this;
    this.lastAtMs = nowMs;
    if (lastAtMs === undefined) return;
    const frameMs = nowMs - lastAtMs;
    framesMs.push(frameMs);
    if (isStalled) this.stallMs += frameMs;
    if ((this.spanMs += frameMs) < PERIOD_MS) return;
    const slowMs = framesMs.sort((a, b) => a - b)[Math.ceil(framesMs.length * PERCENTILE) - 1];
    if (allowsTelemetry()) client.reportPerformance(slowMs, this.stallMs);
    this.framesMs = [];
    this.spanMs = this.stallMs = 0;
  }
}
