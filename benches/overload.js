// Sends a server on one core more bots than it can hold, and then takes them away.
// Where the bots' own core is the first to fill, give the server a lower `players.max_load`.
//
//   node benches/overload.js BOTS [skirmish|field] [quic|websocket] [MAX_LOAD]
import { setTimeout as sleep } from "node:timers/promises";

import { perS, runBots, sample, withServer, WORLDS } from "./server.js";

const RAMP_S = 30;
const PERIOD_S = 10;
const HELD_S = 40;

const [count = 1000, world = "skirmish", transport = "quic", maxLoad = 0.8] = process.argv.slice(2);

await withServer(
  world,
  [`world.side_m=${WORLDS[world].sideM(count / 2)}`, `players.max_load=${maxLoad}`],
  async (url, { pid }) => {
    const crowd = runBots(url, count, HELD_S, "--transport", transport, "--ramp-s", RAMP_S);
    let before = await sample(pid, url);
    const report = async (when) => {
      const after = await sample(pid, url);
      const row = {
        when,
        clients: after.clients,
        overload: after.overload,
        cores: Math.round(perS(before, after, "cpuMs")) / 1000,
        ticks_per_s: perS(before, after, "ticks"),
        late_ticks: after.late - before.late,
      };
      console.log(JSON.stringify(row));
      before = after;
    };
    for (let second = PERIOD_S; second <= RAMP_S + HELD_S; second += PERIOD_S) {
      await sleep(1000 * PERIOD_S);
      await report(second);
    }
    console.log(JSON.stringify(await crowd));

    const leftAtMs = performance.now();
    let triedAtMs = leftAtMs;
    while (!(await runBots(url, 1, 1, "--transport", transport)).connected) {
      await sleep(100);
      triedAtMs = performance.now();
    }
    const recoveredAfterS = Math.round((triedAtMs - leftAtMs) / 100) / 10;
    await report("left");
    const { connected, failed } = await runBots(url, 100, PERIOD_S, "--transport", transport);
    await report("newcomers");
    console.log(JSON.stringify({ recovered_after_s: recoveredAfterS, connected, failed }));
  },
);
