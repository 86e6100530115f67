// Runs Throng beside its peers on one workload and prints the tables of docs/performance.md.
// Start it with benches/run. Options: --runs N (each figure is the median), --trace FILE (repeatable).
import { cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";

import { inProject, measureServer, runPinned, THRONG } from "./server.js";

const { values: options } = parseArgs({
  options: {
    runs: { type: "string", default: "3" },
    trace: { type: "string", multiple: true, default: [] },
  },
});
const CPU = "cpu_ms_per_tick";
const BYTES = "bytes_per_client_per_s";
const TICK_MS = 50;
const SOCKET_SECONDS = 20;
const SOCKET_CLIENTS = [100, 1000, 1500, 2500];

const throng = (...words) => runPinned(0, THRONG, "bench", "replication", "--json", ...words);
const ENGINES = {
  throng,
  exact: (...words) => throng("--exact", ...words),
  hills: (...words) => throng("--hills", ...words),
  budget: (...words) => throng("--budget", ...words),
  replicon: (...words) => runPinned(0, inProject("target/peers/release/peer-replicon"), ...words),
  colyseus: (...words) =>
    runPinned(0, "node", "--single-threaded-gc", inProject("benches/colyseus/bench.js"), ...words),
  // It is compared with the peers, so it takes its turns among them.
  server: (...words) => measureServer(Number(words.at(-1)), SOCKET_SECONDS),
};
const ALL = ["throng", "exact", "replicon", "colyseus"];
const HEADS = ["Throng", "Throng `--exact`", "bevy_replicon", "Colyseus"];
const CASES = {
  "field 250": ALL,
  "field 1000": [...ALL, "server", "hills"],
  "field 4000": ALL,
  "field 10000": ["throng", "exact"],
  "crowd 1000": [...ALL, "budget"],
};

const results = await measureReplication();
const servers = {};
for (const clients of SOCKET_CLIENTS) {
  console.error(`the whole server, ${clients} clients`);
  servers[clients] =
    results[`field ${clients}`]?.server ?? (await measureServer(clients, SOCKET_SECONDS));
}
console.log(`${cpus()[0].model}, ${cpus().length} cores; medians of ${options.runs} runs\n`);
printSummary();
printReplication();
printErrors(await measureTraces());
printServers();
process.exitCode = printTargets() ? 0 : 1;

/** Engines take turns, so that a slow spell of the machine falls on all alike. */
async function measureReplication() {
  const runs = {};
  for (let run = 0; run < Number(options.runs); run++) {
    for (const [name, engines] of Object.entries(CASES)) {
      const [scenario, clients] = name.split(" ");
      for (const engine of engines) {
        const words = ["--scenario", scenario, "--clients", clients];
        // It takes seconds a tick here, so it gets one short run.
        if (engine === "replicon" && name === "field 4000") {
          if (run > 0) continue;
          words.push("--warmup", "5");
        }
        console.error(`${name}, ${engine}`);
        ((runs[name] ??= {})[engine] ??= []).push(await ENGINES[engine](...words));
      }
    }
  }
  const median = (all) => all.sort((a, b) => a[CPU] - b[CPU])[Math.floor(all.length / 2)];
  const mapValues = (object, f) =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, f(value)]));
  return mapValues(runs, (engines) => mapValues(engines, median));
}

async function measureTraces() {
  const rows = [];
  for (const file of options.trace) {
    rows.push([basename(file), await ENGINES.throng("--trace", file)]);
    rows.push([`${basename(file)}, exact`, await ENGINES.exact("--trace", file)]);
  }
  return rows;
}

/** Where an engine's replication fills a tick, on a power law between the sizes on either side. */
function playersPerCore(engine) {
  const points = Object.entries(results)
    .filter(([name, engines]) => name.startsWith("field") && engines[engine])
    .map(([name, engines]) => [Number(name.split(" ")[1]), engines[engine][CPU]]);
  const over = points.findIndex(([, ms]) => ms > TICK_MS);
  if (over < 1)
    return over ? `over ${points.at(-1)[0].toLocaleString("en")}` : `under ${points[0][0]}`;
  const [[few, fewMs], [many, manyMs]] = points.slice(over - 1);
  const share = Math.log(TICK_MS / fewMs) / Math.log(manyMs / fewMs);
  return Number((few * (many / few) ** share).toPrecision(2));
}

function printSummary() {
  const field = results["field 1000"];
  const growth = (name) => (engine) =>
    results[name][engine] && results[name][engine][CPU] / field[engine][CPU];
  const rows = [
    ["players a core, replication alone", playersPerCore],
    ["ms of CPU a tick, at 1,000", (engine) => field[engine][CPU]],
    ["bytes a player a second, at 1,000", (engine) => field[engine][BYTES]],
    ["times the CPU at four times the players", growth("field 4000")],
    ["times the CPU at ten times the players", growth("field 10000")],
  ];
  printTable(
    ["field", ...HEADS],
    rows.map(([name, read]) => [name, ...ALL.map(read)]),
  );
}

function printReplication() {
  for (const [title, key] of [
    ["CPU, ms a tick", CPU],
    ["bytes a client a second", BYTES],
  ]) {
    const row = ([name, engines]) => [name, ...ALL.map((engine) => engines[engine]?.[key])];
    printTable([title, ...HEADS], Object.entries(results).map(row));
  }
}

function printErrors(traces) {
  const { "field 1000": field, "crowd 1000": crowd } = results;
  const rows = [
    ["field 1000", field.throng],
    ["field 1000, on hills", field.hills],
    ["field 1000, exact", field.exact],
    ["crowd 1000", crowd.throng],
    ["crowd 1000, default budget", crowd.budget],
    ...traces,
  ];
  printTable(
    [
      "",
      "ms a tick",
      "bytes a second",
      "error p50, cm",
      "p99",
      "yaw p50, °",
      "p99",
      "out of bound",
    ],
    rows.map(([name, result]) => [
      ...[name, result[CPU], result[BYTES], result.error_m_p50 * 100, result.error_m_p99 * 100],
      ...[result.yaw_error_degrees_p50, result.yaw_error_degrees_p99, result.bound_violations],
    ]),
  );
}

function printServers() {
  printTable(
    [
      "QUIC clients",
      "ms a tick",
      "late ticks, %",
      "KB a client",
      "in view",
      "bytes a second",
      "input to ack p50, ms",
      "p99",
      "longest stall",
    ],
    Object.values(servers).map((server) => [
      ...[server.clients, server[CPU], server.late_fraction * 100, server.kb_per_client],
      ...[server.bots.visible_mean, server.bots[BYTES]],
      ...[
        server.bots.input_to_ack_ms_p50,
        server.bots.input_to_ack_ms_p99,
        server.bots.longest_stall_ms,
      ],
    ]),
  );
}

/** Returns whether every first target is met. */
function printTargets() {
  const { "field 1000": field, "field 4000": large, "crowd 1000": crowd } = results;
  const best = (engines, key) => Math.min(engines.replicon[key], engines.colyseus[key]);
  const gain = (engines, key, ours = "throng") => best(engines, key) / engines[ours][key];
  // On time is not enough: a server that starves its clients is on time too.
  const holds = ({ late_fraction, ticks_per_s, bots }) =>
    late_fraction < 0.01 &&
    ticks_per_s > 19.8 &&
    bots.failed + bots.disconnects === 0 &&
    bots.input_to_ack_ms_p99 < 150 &&
    bots.longest_stall_ms < 500 &&
    bots.visible_mean > 80 &&
    bots[BYTES] > field.throng[BYTES];
  const held = Object.values(servers).filter(holds);
  const growth = results["field 10000"].throng[CPU] / field.throng[CPU];
  const targets = [
    ["field 1000: times less CPU than the faster peer", gain(field, CPU), 10, 25],
    ["field 4000: the same", gain(large, CPU), 40, 100],
    ["field 1000 `--exact`: the same", gain(field, CPU, "exact"), 5, 10],
    ["field 1000 `--exact`: times fewer bytes", gain(field, BYTES, "exact"), 1, 1],
    ["field 10000: CPU over field 1000's", growth, 14, 12],
    ["crowd 1000: times less CPU than replicon", crowd.replicon[CPU] / crowd.throng[CPU], 50, 200],
    ["field 1000: times fewer bytes than the better peer", gain(field, BYTES), 5, 10],
    ["crowd 1000: the same", gain(crowd, BYTES), 5, 10],
    [
      "whole server, 1000: CPU over the faster peer's",
      servers[1000][CPU] / best(field, CPU),
      0.6,
      0.4,
    ],
    ["QUIC clients held by one core", Math.max(0, ...held.map((run) => run.clients)), 1500, 2500],
    ["input to ack at 100 clients, p99 ms", servers[100].bots.input_to_ack_ms_p99, 65, 50],
    ["server KB a client, at 1000", servers[1000].kb_per_client, 64, 32],
  ];
  const verdicts = targets.map(([, value, first, goal]) => {
    const reaches = (mark) => (goal < first ? value <= mark : value >= mark);
    return reaches(goal) ? "goal" : reaches(first) ? "target" : "MISSED";
  });
  const rows = targets.map((row, index) => [...row, verdicts[index]]);
  printTable(["", "measured", "target", "goal", "reached"], rows);
  return !verdicts.includes("MISSED");
}

function printTable(heads, rows) {
  const cell = (value) => {
    if (typeof value !== "number") return value ?? "not run";
    const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
    return value.toLocaleString("en", digits);
  };
  const lines = [heads, heads.map(() => "---"), ...rows];
  console.log(lines.map((cells) => `| ${cells.map(cell).join(" | ")} |\n`).join(""));
}
