// Measures honest players with and without 200 connections that misbehave, by turns. The server has one
// core. The bots have the other, and the pests get all of it that the bots leave.
//
//   node benches/hostile.js [quic|websocket] [ROUNDS] [KIND]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { inProject, perS, runBots, sample, withServer, WORLDS } from "./server.js";

const HONEST = 200;
const PESTS = 200;
const SECONDS = 12;

const [transport = "quic", rounds = 3, ...kind] = process.argv.slice(2);

async function measure(isPestered) {
  const settings = [`world.side_m=${WORLDS.field.sideM(HONEST)}`];
  return withServer("field", settings, async (url, { pid }) => {
    const words = ["taskset", "-c", "1", "node", inProject("benches/pests.js"), new URL(url).port];
    const pests = spawn("chrt", ["--idle", "0", ...words, isPestered ? PESTS : 0, ...kind], {
      stdio: "inherit",
    });
    const ended = once(pests, "exit");
    await sleep(2000);
    const before = await sample(pid, url);
    const bots = await runBots(url, HONEST, SECONDS, "--transport", transport);
    const after = await sample(pid, url);
    pests.kill();
    await ended;
    const row = {
      pests: isPestered ? PESTS : 0,
      p50_ms: bots.input_to_ack_ms_p50,
      p99_ms: bots.input_to_ack_ms_p99,
      lost: bots.failed + bots.disconnects,
      cores: Math.round(perS(before, after, "cpuMs")) / 1000,
      late_ticks: after.late - before.late,
      resident_mb: Math.round(after.residentKb / 1024),
    };
    console.log(JSON.stringify(row));
    return row;
  });
}

const [calm, pestered] = [[], []];
for (let round = 0; round < Number(rounds); round++) {
  calm.push(await measure(false));
  pestered.push(await measure(true));
}
const median = (rows, key) => rows.map((row) => row[key]).sort((a, b) => a - b)[rows.length >> 1];
const rise = (key) => Math.round(100 * (median(pestered, key) / median(calm, key) - 1));
console.log(JSON.stringify({ p50_rise_percent: rise("p50_ms"), p99_rise_percent: rise("p99_ms") }));
