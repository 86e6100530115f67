// Measures the whole server over real sockets: the server on one core and its bots on the other.
//
//   node benches/server.js CLIENTS [SECONDS] [quic|websocket] [field|skirmish]
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const THRONG = process.env.THRONG_BIN ?? inProject("target/release/throng");
/** Each world's side for a number of players, and how long they take to spread over it and meet. */
export const WORLDS = {
  field: { sideM: (clients) => Math.sqrt(clients * 314.16), settlingS: 3 },
  skirmish: { sideM: (clients) => 240 * Math.sqrt(Math.max(clients / 256, 1)), settlingS: 25 },
};

/** A cost is measured with all let in and nothing given up, however busy the core. */
export const UNSPARING = "players.max_load=1";

/** Runs a command on one core and returns the JSON that it prints. */
export async function runPinned(core, command, ...words) {
  const { stdout } = await promisify(execFile)("taskset", ["-c", core, command, ...words]);
  return JSON.parse(stdout);
}

/** Runs bots on the second core. Those that could not all join have still reported, and that is a result too. */
export const runBots = (url, count, seconds, ...more) =>
  runPinned(
    1,
    THRONG,
    "bots",
    url,
    "--count",
    count,
    "--seconds",
    seconds,
    "--json",
    ...more,
  ).catch((error) => (error.stdout ? JSON.parse(error.stdout) : Promise.reject(error)));

/** How fast a figure has grown between two samples, to a tenth. */
export const perS = (before, after, name) =>
  Math.round((10_000 * (after[name] - before[name])) / (after.atMs - before.atMs)) / 10;

export async function measureServer(clients, seconds, transport = "quic", world = "field") {
  const { sideM, settlingS } = WORLDS[world];
  return withServer(world, [`world.side_m=${sideM(clients)}`, UNSPARING], async (url, server) => {
    await sleep(1000);
    const empty = await sample(server.pid, url);
    const bots = runBots(url, clients, seconds + settlingS + 2, "--transport", transport);
    let isOver = false;
    const allJoined = async () => {
      while (!isOver && (await sample(server.pid, url)).clients < clients) await sleep(200);
    };
    await Promise.race([allJoined(), bots]);
    isOver = true;
    await sleep(settlingS * 1000);
    const before = await sample(server.pid, url);
    await sleep(seconds * 1000);
    const after = await sample(server.pid, url);
    const ticks = after.ticks - before.ticks;
    return {
      clients,
      transport,
      cpu_ms_per_tick: (after.cpuMs - before.cpuMs) / ticks,
      ticks_per_s: (ticks * 1000) / (after.atMs - before.atMs),
      cores: (after.cpuMs - before.cpuMs) / (after.atMs - before.atMs),
      handlers_per_s: ((after.handlers - before.handlers) * 1000) / (after.atMs - before.atMs),
      late_fraction: (after.late - before.late) / ticks,
      kb_per_client: (after.residentKb - empty.residentKb) / clients,
      bots: await bots,
    };
  });
}

/** Serves an example on the first core, with a fresh store, for as long as `use` takes. */
export async function withServer(world, settings, use) {
  // The system's temporary folder may be in memory, where saving costs less.
  const data = mkdtempSync(inProject("target/bench-"));
  const words = ["run", inProject(`examples/${world}`), "--listen", "127.0.0.1:0", "--data", data];
  words.push("--log", "error", ...settings.flatMap((setting) => ["--set", setting]));
  const server = spawn("taskset", ["-c", "0", THRONG, ...words], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
    return await use(url, { pid: server.pid, data });
  } finally {
    server.kill("SIGINT");
    await once(server, "exit");
    rmSync(data, { recursive: true });
  }
}

/** Gives a way to read each of the server's metrics as it is now. */
export async function readMetrics(url) {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return (name) => Number(new RegExp(`^throng_${name} (\\S+)`, "m").exec(metrics)[1]);
}

export async function sample(pid, url) {
  const metric = await readMetrics(url);
  const read = (path) => readFileSync(`/proc/${pid}/${path}`, "utf8");
  // A thread's first figure is its nanoseconds on a core, in the kernel as well.
  const threads = readdirSync(`/proc/${pid}/task`);
  const cpuNs = threads.reduce((sum, id) => sum + parseInt(read(`task/${id}/schedstat`)), 0);
  return {
    atMs: performance.now(),
    cpuMs: cpuNs / 1e6,
    residentKb: Number(/VmRSS:\s*(\d+)/.exec(read("status"))[1]),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    clients: metric("clients"),
    overload: metric("overload"),
    ticks: metric("ticks_total"),
    handlers: metric("handlers_total"),
    late: metric("ticks_late_total"),
    entities: metric("entities"),
    transactions: metric("item_transactions_total"),
    faults: metric("handler_faults_total"),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [clients = 1000, seconds = 20, transport, world] = process.argv.slice(2);
  const result = await measureServer(Number(clients), Number(seconds), transport, world);
  console.log(JSON.stringify(result));
}
