// Which of a peer's reports are believed, in ticks of a twentieth of a second.
import { expect, test } from "vitest";
import type { Pose } from "../src/api.js";
import { decodeReport, encodeReport } from "../src/peers/report.js";
import { Trail } from "../src/peers/trail.js";

/** A peer's reports reach this far past the server's tick, and drawing runs this far behind it. */
const [LEAD, DELAY] = [4, 2];

/** A peer who truly walks along x at 3 m/s, and whose server's motion is renewed once a second. */
class Scene {
  readonly trail = new Trail(20, 14);
  tick = 0;
  drawn: number[] = [];

  /** The server's pose is a little to one side, which tells the two sources apart. */
  run(ticks: number, says: (tick: number) => Partial<Pose> | undefined = () => ({})) {
    for (const end = this.tick + ticks; this.tick < end; this.tick++) {
      const [tick, ahead] = [this.tick, this.tick + LEAD];
      const lie = tick % 2 === 0 && says(ahead);
      if (lie) this.trail.add({ ...truth(ahead), tick: ahead, ...lie }, tick);
      const reckoned = (at: number, out: Pose) => Object.assign(out, truth(at), { z: 0.25 });
      this.trail.judge({ newsTick: tick - (tick % 20), reckoned }, tick, tick - DELAY);
      const pose = reckoned(tick - DELAY, truth(0));
      this.trail.redraw(tick - DELAY, pose);
      this.drawn[tick] = pose.z;
      expect(Math.abs(pose.x - truth(tick - DELAY).x)).toBeLessThan(0.2);
    }
    return this;
  }
}

function truth(tick: number): Pose {
  return { x: 0.15 * tick, y: 0, z: 0, yaw: 0 };
}

test("a peer is drawn as it says only once the server has borne it out", () => {
  const scene = new Scene().run(20);
  expect([scene.trail.isLive, scene.drawn[19]]).toEqual([false, 0.25]);
  expect([scene.run(10).trail.isLive, scene.drawn[29]]).toEqual([true, 0]);
});

test("a silence is known while there are still reports to draw, and the server's pose fades in", () => {
  const scene = new Scene().run(41).run(6, () => undefined);
  expect([scene.trail.isLive, scene.drawn[46]]).toEqual([false, 0]);
  const steps = scene.run(20, () => undefined).drawn.map((z, at, all) => z - (all[at - 1] ?? z));
  expect([Math.max(...steps) < 0.1, scene.drawn.at(-1)]).toEqual([true, 0.25]);
  expect(scene.run(40).trail.isLive).toBe(true);
});

test("a report that comes out of order, or from far off in time, is dropped", () => {
  const scene = new Scene().run(40);
  for (const tick of [41, 42, 1000, -1000]) scene.trail.add({ ...truth(0), z: 99, tick }, 40);
  expect([scene.run(6).trail.isLive, Math.max(...scene.drawn.slice(30))]).toEqual([true, 0]);
});

test("a peer who leaps is overruled before that is drawn", () => {
  const scene = new Scene().run(40).run(60, () => ({ z: 30 }));
  expect([scene.trail.isOverruled(99), Math.max(...scene.drawn)]).toEqual([true, 0.25]);
});

test("a peer who drifts is overruled by the next correction, for longer each time", () => {
  const drift = (from: number) => (tick: number) => ({ z: 0.2 * (tick - from) });
  const scene = new Scene().run(40).run(30, drift(42));
  expect([scene.trail.isLive, scene.drawn[69]]).toEqual([false, 0.25]);
  expect(Math.max(...scene.drawn)).toBeLessThan(3.5);
  expect(scene.run(110).trail.isLive).toBe(true);
  expect(scene.run(30, drift(182)).run(110).trail.isLive).toBe(false);
});

test("a report crosses the wrap of the tick and 10,000 km, and anything else is ignored", () => {
  const report = { tick: 7, x: 1e7 + 0.125, y: -3, z: 2, yaw: Math.PI };
  const bytes = encodeReport(2 ** 32 - 3, report);
  expect(decodeReport(1, bytes)).toEqual({ ...report, tick: 3 });
  const rubbish = [
    "text",
    bytes.slice(1),
    new ArrayBuffer(31),
    encodeReport(0, { ...report, y: NaN }),
  ];
  expect(rubbish.map((data) => decodeReport(0, data))).toEqual(rubbish.map(() => undefined));
});
