// What the viewer tells the server of its frames.
import { expect, test, vi } from "vitest";
import { FrameMeter } from "../src/telemetry/frames.js";

test("every 10 s of frames give their 95th percentile and stalls, less any time hidden", () => {
  const [meter, client] = [new FrameMeter(), { reportPerformance: vi.fn() }];
  let nowMs = 0;
  const draw = (frames: number, eachMs: number, isStalled = false) => {
    for (let frame = 0; frame < frames; frame++) meter.count(client, (nowMs += eachMs), isStalled);
  };
  draw(91, 50);
  meter.restart();
  draw(1, 60_000);
  draw(9, 300, true);
  expect(client.reportPerformance).not.toHaveBeenCalled();
  draw(1, 2800);
  expect(client.reportPerformance.mock.calls).toEqual([[300, 2700]]);
});
