// Runs the binary on generated files, under a cap on its memory and on its CPU time.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { BINARY } from "../../client/test/server.js";

export const MIB = 2 ** 20;
/** Only Linux has it. Elsewhere the limits are still tested, with no cap. */
export const HAS_PRLIMIT = !spawnSync("prlimit", ["--version"]).error;
export const STUDIO_KEY = "the-key-of-these-tests";

export interface Caps {
  memoryMib?: number;
  cpuS?: number;
}

/** By path. A number is a file of so many zeros, which takes no room on the disk. */
export type Files = Record<string, string | Uint8Array | number>;

export interface Ended {
  /** The exit status, or the signal that ended it. */
  status: number | string;
  stdout: string;
  /** Both streams. */
  said: string;
}

export interface Launched {
  url: string;
  child: ChildProcess;
}

/** A world that has these files, and lasts as long as the test. */
export function worldOf(files: Files): string {
  const folder = mkdtempSync(join(tmpdir(), "throng-limits-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries({ "world.toml": "", ...files } as Files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof contents === "number" ? "" : contents);
    if (typeof contents === "number") truncateSync(path, contents);
  }
  return folder;
}

export function run(folder: string, command: string, caps: Caps = {}): Promise<Ended> {
  return start(folder, command, caps).ended;
}

export function serve(files: Files, caps: Caps = {}): Promise<string> {
  return serveFolder(worldOf(files), caps);
}

export async function serveFolder(folder: string, caps: Caps = {}): Promise<string> {
  return (await launch(folder, [], caps)).url;
}

/** It serves until the test ends, and fails that unless it then stops cleanly. */
export function launch(folder: string, flags: string[] = [], caps: Caps = {}): Promise<Launched> {
  // Stacks count against the cap, so the number of threads must not follow the machine's.
  const command = ["run --listen 127.0.0.1:0 --threads 2", ...flags].join(" ");
  const { child, ended, stdout } = start(folder, command, caps);
  onTestFinished(async () => {
    child.kill("SIGINT");
    const { status, said } = await ended;
    if (status !== 0) throw new Error(`the server ended with ${status}\n${said}`);
  });
  return new Promise((found, fail) => {
    void ended.then(({ said }) => fail(new Error(said)));
    child.stdout.on("data", () => {
      const address = /https?:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(stdout());
      if (address) found({ url: address[0], child });
    });
  });
}

function start(folder: string, command: string, { memoryMib = 512, cpuS = 20 }: Caps) {
  // The cap on data counts the heap and threads' stacks, and not address space that is only reserved.
  const caps = ["prlimit", `--data=${memoryMib * MIB}`, `--cpu=${cpuS}`, "--core=0"];
  const [program, ...args] = [...(HAS_PRLIMIT ? caps : []), BINARY, ...command.split(" ")];
  const env = { ...process.env, THRONG_STUDIO_KEY: STUDIO_KEY };
  const child = spawn(program, args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  let [stdout, stderr] = ["", ""];
  child.stdout.on("data", (chunk) => (stdout += chunk));
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const ended = new Promise<Ended>((done, fail) => {
    child.once("error", fail);
    child.once("close", (code, signal) => {
      done({ status: code ?? signal!, stdout, said: stdout + stderr });
    });
  });
  return { child, ended, stdout: () => stdout };
}
