// Requests that repeat.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { poll } from "../src/server/polling.js";

const tab = Object.assign(new EventTarget(), { hidden: false });

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("document", tab);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a slow answer is waited for, however often it is hurried", async () => {
  const work = vi.fn(() => new Promise<void>((done) => setTimeout(done, 1000)));
  const poller = poll(work, 100, () => {});
  poller.hurry();
  poller.hurry();
  await vi.advanceTimersByTimeAsync(999);
  expect(work).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(2);
  expect(work).toHaveBeenCalledTimes(2);
  poller.stop();
  await vi.advanceTimersByTimeAsync(9000);
  expect(work).toHaveBeenCalledTimes(2);
});

test("a hidden tab asks nothing, and asks at once when it is shown", async () => {
  const work = vi.fn(async () => {});
  const poller = poll(work, 100, () => {});
  tab.hidden = true;
  await vi.advanceTimersByTimeAsync(9000);
  expect(work).toHaveBeenCalledTimes(1);
  tab.hidden = false;
  tab.dispatchEvent(new Event("visibilitychange"));
  expect(work).toHaveBeenCalledTimes(2);
  poller.stop();
});

test("a failure is reported, and tried again after a rest", async () => {
  const work = vi.fn(async () => {}).mockRejectedValueOnce("down");
  const report = vi.fn();
  const poller = poll(work, 100, report);
  await vi.advanceTimersByTimeAsync(2050);
  expect(report.mock.calls).toEqual([["down"], [null]]);
  poller.stop();
});
