// Has bots play Homestead for a long time: the server on one core, and its bots on the other.
// They arrive at a rate that the village can send on, and the minutes count from the last arrival.
//
//   node benches/homestead.js BOTS [MINUTES]
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

import { inProject, runPinned, sample, THRONG, withServer } from "./server.js";

const PERIODS = 10;
const ARRIVALS_PER_S = 4;

const [count = 1000, minutes = 30] = process.argv.slice(2).map(Number);

await withServer("homestead", [], async (url, { pid, data }) => {
  const words = ["bots", url, "--count", count, "--seconds", 60 * minutes, "--json"];
  const rampS = count / ARRIVALS_PER_S;
  const bots = runPinned(1, THRONG, ...words, "--ramp", rampS).catch((error) =>
    JSON.parse(error.stdout),
  );
  await sleep(1000 * rampS);
  let before = await sample(pid, url);
  for (let period = 1; period <= PERIODS; period++) {
    await sleep((60_000 * minutes) / PERIODS);
    const after = await sample(pid, url);
    const perS = (name) =>
      Math.round((10_000 * (after[name] - before[name])) / (after.atMs - before.atMs)) / 10;
    const row = {
      minute: (minutes * period) / PERIODS,
      clients: after.clients,
      cores: Math.round(perS("cpuMs")) / 1000,
      ticks_per_s: perS("ticks"),
      late_ticks: after.late - before.late,
      resident_mb: Math.round(after.residentKb / 1024),
      entities: after.entities,
      handlers_per_s: perS("handlers"),
      transactions_per_s: perS("transactions"),
      faults: after.faults,
    };
    console.log(JSON.stringify(row));
    before = after;
  }
  console.log(JSON.stringify(await bots));
  const audit = ["items", "audit", inProject("examples/homestead"), "--data", data, "--json"];
  console.log(`${execFileSync(THRONG, audit)}`.trim());
});
