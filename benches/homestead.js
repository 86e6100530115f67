// Has bots play Homestead for a long time: the server on one core, and its bots on the other.
// They arrive at a rate that the village can send on, and the minutes count from the last arrival.
//
//   node benches/homestead.js BOTS [MINUTES]
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

import { inProject, perS, runBots, sample, THRONG, UNSPARING, withServer } from "./server.js";

const PERIODS = 10;
const ARRIVALS_PER_S = 4;

const [count = 1000, minutes = 30] = process.argv.slice(2).map(Number);

await withServer("homestead", [UNSPARING], async (url, { pid, data }) => {
  const rampS = count / ARRIVALS_PER_S;
  const bots = runBots(url, count, 60 * minutes, "--ramp-s", rampS);
  await sleep(1000 * rampS);
  let before = await sample(pid, url);
  for (let period = 1; period <= PERIODS; period++) {
    await sleep((60_000 * minutes) / PERIODS);
    const after = await sample(pid, url);
    const row = {
      minute: (minutes * period) / PERIODS,
      clients: after.clients,
      cores: Math.round(perS(before, after, "cpuMs")) / 1000,
      ticks_per_s: perS(before, after, "ticks"),
      late_ticks: after.late - before.late,
      resident_mb: Math.round(after.residentKb / 1024),
      entities: after.entities,
      handlers_per_s: perS(before, after, "handlers"),
      transactions_per_s: perS(before, after, "transactions"),
      faults: after.faults,
    };
    console.log(JSON.stringify(row));
    before = after;
  }
  console.log(JSON.stringify(await bots));
  const audit = ["items", "audit", inProject("examples/homestead"), "--data", data, "--json"];
  console.log(`${execFileSync(THRONG, audit)}`.trim());
});
