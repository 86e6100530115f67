// Runs Homestead on three nodes while bots come and go, scripts are saved and nodes are killed.
// It needs NATS and PostgreSQL, as `throng run --nodes` does.
//
//   node benches/soak.js [MINUTES] [BOTS]
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, chmodSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { inProject, sample, THRONG } from "./server.js";

/** In each there is a save and a kill, and one of three groups of bots leaves for good. */
const ROUND_S = 60;
const GROUPS = 3;
const ROWS = 12;

const [minutes = 60, count = 150] = process.argv.slice(2).map(Number);
const folder = mkdtempSync(join(tmpdir(), "soak-"));
const [world, data] = [join(folder, "world"), join(folder, "data")];
chmodSync(folder, 0o755);
cpSync(inProject("examples/homestead"), world, {
  recursive: true,
  filter: (path) => !path.endsWith(".throng"),
});

const tally = { reloads: 0, errors: 0, kills: 0, connected: 0, failed: 0, actions: 0 };
const throng = async (...words) => {
  const run = promisify(execFile)(THRONG, [...words, "--json"]);
  return JSON.parse((await run.catch((error) => error)).stdout);
};

/** Starts a process, and gives it with the first line of its log that each pattern matches. */
async function start(words, ...patterns) {
  const child = spawn(THRONG, ["run", world, "--listen", "127.0.0.1:0", ...words]);
  const found = patterns.map((pattern) => ({ pattern }));
  const all = found.map((it) => new Promise((resolve) => (it.resolve = resolve)));
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      found.forEach(({ pattern, resolve }) => pattern.test(line) && resolve(pattern.exec(line)));
      tally.reloads += Number(line.includes("reloaded in"));
      if (/ERROR|panicked/.test(line)) console.error(`${++tally.errors}: ${line}`);
    });
  }
  return [child, ...(await Promise.all(all))];
}

// The first two nodes last, so that whatever they leak adds up. The third is killed and replaced.
const [cluster, [, bus, store], ...lines] = await start(
  ["--nodes", "2", "--data", data, "--threads", "1"],
  /--cluster (\S+) --store (\S+)/,
  ...[1, 2].map((node) => new RegExp(`node ${node} is process (\\d+), at (\\S+)`)),
);
const lasting = lines.map(([, pid, url]) => ({ pid, url }));
const joining = ["--cluster", bus, "--store", store, "--data", data, "--threads", "1"];

const groups = [];
for (let round = 1; round <= minutes; round++) {
  const endsAtMs = performance.now() + 1000 * ROUND_S;
  const [doomed, [doomedUrl]] = await start(joining, /http:\/\/[\d.:]+/);
  const url = [...lasting.map((it) => it.url), doomedUrl][round % 3];
  const seconds = ROUND_S * Math.min(GROUPS, minutes - round + 1) - 10;
  const bots = throng("bots", url, "--count", Math.ceil(count / GROUPS), "--seconds", seconds);
  const add = ({ connected, failed, actions_accepted: actions }) =>
    Object.entries({ connected, failed, actions }).forEach(([key, more]) => (tally[key] += more));
  groups.push(bots.then(add));

  await sleep((1000 * ROUND_S) / 3);
  appendFileSync(join(world, "scripts/day.luau"), `-- ${round}\n`);
  await sleep((1000 * ROUND_S) / 3);
  doomed.kill("SIGKILL");
  tally.kills += 1;
  await sleep(endsAtMs - performance.now());
  if (round % Math.ceil(minutes / ROWS) === 0) {
    const samples = await Promise.all(lasting.map(({ pid, url }) => sample(pid, url)));
    const row = {
      minute: round,
      clients: samples.map((it) => it.clients),
      entities: samples.map((it) => it.entities),
      resident_mb: samples.map((it) => Math.round(it.residentKb / 1024)),
      descriptors: samples.map((it) => it.descriptors),
      faults: samples.map((it) => it.faults),
    };
    console.log(JSON.stringify(row));
  }
}
await Promise.all(groups);
console.log(JSON.stringify(tally));
console.log(JSON.stringify(await throng("items", "audit", world, "--store", store)));
cluster.kill("SIGINT");
await once(cluster, "exit");
rmSync(folder, { recursive: true });
