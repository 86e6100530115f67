// One peer's reports, and whether to believe them. Times are ticks.
//
// A peer reports ticks that the server has yet to run, and is drawn at the same moment as all else.
// So its reports arrive well before they are needed, and a silence is known before it shows.
import type { Pose } from "../api.js";
import { Fade } from "../session/fade.js";
import { blend, newPose } from "../space/reckoning.js";
import { distance } from "../space/vector.js";
import { patienceTicks } from "../wire/input.js";
import type { Report } from "./report.js";

/** How far a report may be from the server's word. */
const STRAY_M = 1.5;
/** A spared motion comes once a second, and one of those may be lost. */
const STALEST_S = 2;
const LONGEST_GAP_S = 0.5;
const MOST_AHEAD_TICKS = 64;
/** How far its reports must reach past what is drawn: to count as live, and to stay so. */
const [AMPLE_S, SCANT_S] = [0.15, 0.05];
const EXTRAPOLATED_S = 0.2;
const [FIRST_BAR_S, LONGEST_BAR_S] = [5, 80];

/** The server's newest motion of an entity. */
export interface Word {
  readonly newsTick: number;
  reckoned(tick: number, out: Pose): Pose;
}

const [said, known] = [newPose(), newPose()];

export class Trail {
  isLive = false;
  private reports: Report[] = [];
  /** The server has borne out a report since the last gap. */
  private isVouchedFor = false;
  private barredUntil = -Infinity;
  private barS = FIRST_BAR_S;
  private wasDrawn = false;
  private readonly lastDrawn = newPose();
  private readonly fade = new Fade();

  constructor(
    private readonly tickRate: number,
    private readonly topMPerS: number,
  ) {}

  isOverruled(newestTick: number): boolean {
    return newestTick < this.barredUntil;
  }

  cutOff(): void {
    [this.reports, this.isVouchedFor, this.isLive] = [[], false, false];
  }

  /** One that comes out of order is dropped. */
  add(report: Report, newestTick: number): void {
    const last = this.reports.at(-1);
    const ahead = report.tick - newestTick;
    if (ahead < -this.tickRate || ahead > MOST_AHEAD_TICKS) return;
    if (last && report.tick <= last.tick) return;
    const gapS = last ? (report.tick - last.tick) / this.tickRate : Infinity;
    if (gapS > LONGEST_GAP_S) {
      this.cutOff();
    } else if (last && distance(last, report) > this.topMPerS * gapS) {
      this.overrule(newestTick);
    }
    this.reports.push(report);
    const oldest = newestTick - STALEST_S * this.tickRate;
    while (this.reports.length > 2 && this.reports[1].tick < oldest) this.reports.shift();
  }

  /** Holds the reports against the latest moment for which the server's word is sure to be good. */
  judge(word: Word, newestTick: number, drawnTick: number): void {
    const tick = Math.max(word.newsTick, newestTick - STALEST_S * this.tickRate);
    const reach = this.reports.at(-1)?.tick ?? -Infinity;
    if (tick <= reach && tick >= this.reports[0].tick && !this.isOverruled(newestTick)) {
      this.isVouchedFor = this.passes(word.reckoned(tick, known), tick);
      if (!this.isVouchedFor) this.overrule(newestTick);
    }
    const leadS = (reach - drawnTick) / this.tickRate;
    this.isLive = this.isVouchedFor && leadS >= (this.isLive ? SCANT_S : AMPLE_S);
  }

  /** Moves the server's pose to the peer's while that lasts, and hides each change of source. */
  redraw(tick: number, pose: Pose): void {
    const reach = this.reports.at(-1)?.tick ?? -Infinity;
    // What a silent peer has already sent covers the wait for the server's stream.
    const isDrawn =
      this.isVouchedFor && (this.isLive || this.wasDrawn) && tick <= reach + this.extrapolated;
    if (isDrawn !== this.wasDrawn) {
      const peers = isDrawn ? this.at(tick, said) : this.lastDrawn;
      this.fade.absorb(tick, isDrawn ? pose : peers, isDrawn ? peers : pose);
      this.wasDrawn = isDrawn;
    }
    if (isDrawn) Object.assign(this.lastDrawn, this.at(tick, pose));
    this.fade.addTo(pose, tick);
  }

  /** While the server waits for a late input, its avatar is that many ticks behind. */
  private passes(place: Pose, tick: number): boolean {
    for (let late = 0; late <= patienceTicks(this.tickRate); late++) {
      if (distance(this.at(tick - late, said), place) <= STRAY_M) return true;
    }
    return false;
  }

  private get extrapolated(): number {
    return EXTRAPOLATED_S * this.tickRate;
  }

  private overrule(newestTick: number): void {
    if (!this.isOverruled(newestTick)) {
      if (newestTick > this.barredUntil + LONGEST_BAR_S * this.tickRate) this.barS = FIRST_BAR_S;
      this.barredUntil = newestTick + this.barS * this.tickRate;
      this.barS = Math.min(2 * this.barS, LONGEST_BAR_S);
    }
    this.isVouchedFor = this.isLive = false;
  }

  private at(tick: number, out: Pose): Pose {
    const { reports } = this;
    let next = Math.max(reports.length - 1, 0);
    while (next > 1 && reports[next - 1].tick > tick) next--;
    const [from, to] = [reports[Math.max(next - 1, 0)], reports[next]];
    [out.x, out.y, out.z, out.yaw] = [from.x, from.y, from.z, from.yaw];
    if (to !== from) blend(out, to, Math.max((tick - from.tick) / (to.tick - from.tick), 0));
    return out;
  }
}
