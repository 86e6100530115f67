// What the tests that wait in real time share.
import { once } from "node:events";
import { createConnection, type Socket } from "node:net";
import { expect, onTestFinished } from "vitest";
import { Bare } from "../bare.js";
import { logOf, PATIENCE } from "../visitor.js";

/** A world that costs next to nothing while a test waits. */
export const IDLE = { "world.toml": "[world]\ntick_rate = 5\nside_m = 50" };

/** Gives a function that says how many seconds have passed. Only a least time is asserted of it. */
export function stopwatch(): () => number {
  const beganMs = performance.now();
  return () => (performance.now() - beganMs) / 1000;
}

export function every(seconds: number, act: () => void): void {
  const timer = setInterval(act, 1000 * seconds);
  onTestFinished(() => clearInterval(timer));
}

/** A TCP connection, and all that it has been sent by the time that it ends. */
export async function dial(url: string): Promise<{ socket: Socket; heard: Promise<string> }> {
  const socket = createConnection(Number(new URL(url).port), "127.0.0.1");
  onTestFinished(() => void socket.destroy());
  await once(socket, "connect");
  let all = "";
  socket.on("data", (chunk) => (all += chunk));
  // A write that crosses the server's closing ends it with a reset.
  socket.on("error", () => undefined);
  return { socket, heard: new Promise((done) => socket.once("close", () => done(all))) };
}

/** Posts a body of 1,000 bytes at one every 7 s, and gives the answer. */
export async function trickle(url: string, path: string, headers: string[] = []): Promise<string> {
  const { socket, heard } = await dial(url);
  const head = [`POST ${path} HTTP/1.1`, "host: 127.0.0.1", "content-length: 1000", ...headers];
  socket.write(`${head.join("\r\n")}\r\n\r\n`);
  every(7, () => socket.write(" "));
  return heard;
}

/** For `expect.poll`, where the wait is long enough for its polls to cost something. */
export const SELDOM = { ...PATIENCE, interval: 500 };

export async function expectLog(url: string, part: string): Promise<void> {
  await expect.poll(() => logOf(url), SELDOM).toContainEqual(expect.stringContaining(part));
}

export async function expectToServe(url: string): Promise<void> {
  expect(await (await Bare.open(url)).greet()).toBe("welcome");
}
