// Shows that the caps which the other tests run under do stop a process.
import { expect, test } from "vitest";
import { HAS_PRLIMIT, run, worldOf } from "./capped.js";

test.runIf(HAS_PRLIMIT)(
  "a world that needs 100 MiB loads under 512, and not under 64",
  async () => {
    const folder = worldOf({
      "scripts/a.luau":
        'local kept = {} for i = 1, 100 do kept[i] = string.rep("a", 2 ^ 20 - i) end',
    });
    expect((await run(folder, "check")).status).toBe(0);
    const starved = await run(folder, "check", { memoryMib: 64 });
    expect(starved.said).toContain("memory");
    expect(starved.status).not.toBe(0);
  },
);

test.runIf(HAS_PRLIMIT)(
  "a test that would run for years is killed at its cap on CPU time",
  async () => {
    const folder = worldOf({
      "tests/a.luau": `require("@throng/test").case("it waits", function(stage)
      for _ = 1, 1000 do stage:advance(86400) end
    end)`,
    });
    expect((await run(folder, "test", { cpuS: 1 })).status).toBe("SIGKILL");
  },
);
