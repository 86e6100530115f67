// Two timelines that follow the server: when to send each input, and which moment to draw.
//
// Times are seconds on the client's clock. Ticks count from the welcome's.
import { clamp } from "../space/vector.js";
import { BLEND_TICKS } from "./track.js";

/** An input aims to arrive this long before its tick, beyond what jitter calls for. */
const BASE_LEAD_S = 0.005;
/** A timeline runs at most this much fast or slow while it closes in on its target. */
const MAX_SLEW = 0.08;
/** A timeline that is further off than this jumps. */
const MAX_SLEWED_S = 0.25;

export class Clock {
  readonly tickS: number;
  /** When a tick's packet arrives, less the tick's own time. */
  private readonly arrival = new Estimate();
  /** The last moment at which an input can be sent for a tick, less the tick's own time. */
  private readonly deadline = new Estimate();
  private readonly drawing = new Timeline();
  private readonly sending = new Timeline();

  constructor(tickRate: number) {
    this.tickS = 1 / tickRate;
  }

  observeArrival(now: number, tick: number): void {
    this.arrival.observe(now, now - tick * this.tickS);
    const delay = 2 * this.arrival.deviation + BLEND_TICKS * this.tickS;
    this.drawing.aim(now, this.arrival.mean + delay);
  }

  /** An input sent at `deadline` would just have made `tick`. Each is due `earlyTicks` before that. */
  observeDeadline(now: number, tick: number, deadline: number, earlyTicks: number): void {
    this.deadline.observe(now, deadline - tick * this.tickS);
    const lead = BASE_LEAD_S + 2.5 * this.deadline.deviation + earlyTicks * this.tickS;
    this.sending.aim(now, this.deadline.mean - lead);
  }

  /** The moment to show other entities at. */
  drawnTick(now: number): number {
    return (now - (this.drawing.offset(now) ?? now)) / this.tickS;
  }

  /** A tick's input is due when this reaches it. Unknown until the first echo. */
  inputTick(now: number): number | undefined {
    const offset = this.sending.offset(now);
    return offset === undefined ? undefined : (now - offset) / this.tickS;
  }
}

/** A running mean and mean deviation, which ignores a stall and follows a lasting change. */
class Estimate {
  mean = 0;
  deviation = 0;
  private samples = 0;
  private sampledAt = 0;
  private strangeSince: number | undefined;

  observe(now: number, sample: number): void {
    const limit = 4 * this.deviation + 0.02;
    const isStrange = Math.abs(sample - this.mean) > limit;
    this.strangeSince = isStrange ? (this.strangeSince ?? now) : undefined;
    if (this.samples === 0 || now - (this.strangeSince ?? now) > 0.75) {
      return this.restart(now, sample);
    }
    // The packets that a stall held up come all at once, and count as one.
    if (isStrange && now - this.sampledAt < 0.005) return;
    this.samples = Math.min(this.samples + 1, 16);
    this.sampledAt = now;
    const error = clamp(sample - this.mean, -limit, limit);
    this.mean += error / this.samples;
    this.deviation += (Math.abs(error) - this.deviation) / this.samples;
  }

  private restart(now: number, sample: number): void {
    this.mean = sample;
    this.deviation = 0;
    this.samples = 1;
    this.sampledAt = now;
    this.strangeSince = undefined;
  }
}

/** An offset that moves towards its target gently, so that time never visibly jumps. */
class Timeline {
  private from: number | undefined;
  private since = 0;
  private target = 0;

  aim(now: number, target: number): void {
    const offset = this.offset(now) ?? target;
    this.from = Math.abs(offset - target) <= MAX_SLEWED_S ? offset : target;
    this.since = now;
    this.target = target;
  }

  offset(now: number): number | undefined {
    if (this.from === undefined) return undefined;
    const reach = Math.max(now - this.since, 0) * MAX_SLEW;
    return this.from + clamp(this.target - this.from, -reach, reach);
  }
}
