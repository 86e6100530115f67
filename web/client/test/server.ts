// Starts the real server for a test.
import { spawn } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const WEB = fileURLToPath(new URL("../..", import.meta.url));
const START_MS = 60_000;
/** Longer than a server takes to give up on saving. */
const STOP_MS = 35_000;

export const BINARY = resolve(WEB, process.env.THRONG_BIN ?? "../target/debug/throng");

export interface Server {
  url: string;
  pid: number;
  stop(): Promise<void>;
}

/** Serves `examples/field`, 60 m wide unless `args` say otherwise. */
export function startServer(args: string[] = [], port = 0): Promise<Server> {
  const sized = args.some((arg) => arg.includes("world.side_m="));
  const side = sized ? [] : ["--set", "world.side_m=60"];
  return serve("../examples/field", [...side, ...args], port);
}

/**
 * Serves a folder, which is absolute or relative to `web`. Port 0 picks a free one. Unless `args`
 * have `--data`, what it saves goes when it stops.
 */
export async function serve(folder: string, args: string[] = [], port = 0): Promise<Server> {
  const data = args.includes("--data") ? undefined : mkdtempSync(join(tmpdir(), "throng-data-"));
  const command = ["run", folder, "--listen", `127.0.0.1:${port}`, ...args];
  if (data) command.push("--data", data);
  // Under root, a cluster's PostgreSQL runs as another user.
  if (data && args.includes("--nodes")) chmodSync(data, 0o711);
  const server = spawn(BINARY, command, { cwd: WEB, stdio: ["ignore", "pipe", "pipe"] });
  const ended = new Promise<void>((done) => server.once("close", () => done()));

  async function stop(): Promise<void> {
    server.kill("SIGINT");
    const timer = setTimeout(() => server.kill("SIGKILL"), STOP_MS);
    await ended;
    clearTimeout(timer);
    if (data) rmSync(data, { recursive: true, force: true });
  }

  let [output, errors] = ["", ""];
  let timer: NodeJS.Timeout | undefined;
  try {
    const url = await new Promise<string>((found, fail) => {
      const failWith = (cause: string) => fail(new Error(`${BINARY} ${cause}\n${output}${errors}`));
      timer = setTimeout(failWith, START_MS, "printed no address");
      server.once("error", (error) => failWith(`did not start (run \`cargo build\`): ${error}`));
      void ended.then(() => failWith("ended"));
      server.stderr.on("data", (chunk) => (errors += chunk));
      server.stdout.on("data", (chunk) => {
        output += chunk;
        const address = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(output);
        if (address) found(address[0]);
      });
    });
    return { url, pid: server.pid!, stop };
  } catch (error) {
    await stop();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
