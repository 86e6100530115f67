// The limits on how long the server waits for a client, a script's host or the store.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { get } from "node:https";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { launch, run, serve, serveFolder, worldOf } from "../capped.js";
import { listen } from "../listening.js";
import { call, logOf, metricOf, PATIENCE } from "../visitor.js";
import { dial, expectLog, expectToServe, IDLE, stopwatch, trickle } from "./waiting.js";

test("a TLS handshake has 10 s", async () => {
  const folder = worldOf(IDLE);
  const issue =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=throng " +
    "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
  execFileSync("openssl", issue.split(" "), { cwd: folder, stdio: "pipe" });
  const { url } = await launch(folder, ["--tls-cert cert.pem --tls-key key.pem"]);

  const elapsedS = stopwatch();
  const { socket, heard } = await dial(url);
  // The head of a handshake's first record, whose 200 bytes never come.
  socket.write(Uint8Array.of(22, 3, 1, 0, 200));
  expect(await heard).toBe("");
  expect(elapsedS()).toBeGreaterThanOrEqual(10);

  const request = get(`${url}/healthz`, { ca: readFileSync(`${folder}/cert.pem`), agent: false });
  const [answer] = (await once(request, "response")) as [IncomingMessage];
  expect(answer.resume().statusCode).toBe(200);
});

test("a body under /api/ has 20 s", async () => {
  const url = await serve(IDLE);
  const elapsedS = stopwatch();
  expect(await trickle(url, "/api/register")).toMatch(/^HTTP\/1\.1 413 .*comes within 20 s/s);
  expect(elapsedS()).toBeGreaterThanOrEqual(20);
  await expectToServe(url);
});

test("a script's request has 10 s, and the next is made all the same", async () => {
  const host = await listen(
    createServer((socket) => {
      socket.once("data", (head) => {
        if (head.includes("/prompt")) socket.end("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nhi");
      });
    }),
  );
  const elapsedS = stopwatch();
  const url = await serve({
    "world.toml": `${IDLE["world.toml"]}\n[scripts]\nfetch_hosts = ["${host}"]`,
    "scripts/a.luau": `local world = require("@throng")
      local Mote = world.prefab("Mote")
      local function ask(self, tag) self:fetch({ url = "http://${host}/" .. tag, tag = tag }) end
      Mote:on(world.Spawned, function(self) ask(self, "silent") end)
      Mote:on(world.Fetched, function(self, it)
        print(it.tag .. " " .. it.status .. " " .. it.body)
        if it.tag == "silent" then ask(self, "prompt") end
      end)
      Mote:place()`,
  });
  await expectLog(url, "silent 0 timeout");
  expect(elapsedS()).toBeGreaterThanOrEqual(10);
  await expectLog(url, "prompt 200 hi");
});

test("a write waits 10 s for SQLite's lock, and the sim's is tried again", async () => {
  const folder = worldOf({
    ...IDLE,
    "scripts/a.luau": `local world = require("@throng")
      local Mote, Total = world.prefab("Mote"), world.counter("Total")
      Mote:on(world.timer("Count", { every_s = 1 }), function() Total:add(1) end)
      Mote:place()`,
  });
  const url = await serveFolder(folder);
  const holder = spawn("sqlite3", ["-bail", `${folder}/.throng/world.sqlite`]);
  onTestFinished(() => void holder.kill());
  holder.stdin.write(".timeout 30000\nBEGIN IMMEDIATE;\n.print locked\n");
  await once(holder.stdout, "data");

  const register = () => call(`${url}/api/register`, { name: "Ada", password: "password" });
  const elapsedS = stopwatch();
  expect((await register()).status).toBe(503);
  expect(elapsedS()).toBeGreaterThanOrEqual(10);
  expect(await logOf(url)).toContainEqual(expect.stringMatching(/request failed.*is locked/));
  await expect.poll(() => metricOf(url, "sims_not_saving"), PATIENCE).toBe(1);
  // By the end of a second wait, the sim's own write has failed too.
  expect((await register()).status).toBe(503);

  holder.stdin.end();
  await expectLog(url, "saving works again");
  expect((await register()).status).toBe(200);
});

/** It tries twice before it gives up. */
function auditAt(host: string) {
  return run(worldOf({}), `items audit --store postgres://throng@${host}/throng`);
}

// Linux drops the connections that a full backlog has no room for, as a firewall would.
test.runIf(process.platform === "linux")("PostgreSQL has 10 s to take a connection", async () => {
  const neverAccepts = `const server = require("node:net").createServer();
    server.listen({ host: "127.0.0.1", port: 0, backlog: 1 }, () => {
      require("node:fs").writeSync(1, "127.0.0.1:" + server.address().port);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });`;
  const listener = spawn(process.execPath, ["-e", neverAccepts]);
  onTestFinished(() => void listener.kill("SIGKILL"));
  const host = String(await once(listener.stdout, "data"));
  // A backlog of one holds two.
  await Promise.all([dial(`http://${host}`), dial(`http://${host}`)]);

  const elapsedS = stopwatch();
  expect(await auditAt(host)).toMatchObject({
    status: 1,
    said: expect.stringContaining("timed out"),
  });
  expect(elapsedS()).toBeGreaterThanOrEqual(10);
});

test("a PostgreSQL that takes a connection has 20 s to answer", async () => {
  const host = await listen(createServer());
  const elapsedS = stopwatch();
  expect(await auditAt(host)).toMatchObject({
    status: 1,
    said: expect.stringContaining("no answer came in 20 s"),
  });
  expect(elapsedS()).toBeGreaterThanOrEqual(20);
});
