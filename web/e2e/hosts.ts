// Stands in for containers: each host is a loopback address, on which real programs run.
import { type ChildProcess, execFileSync, spawn, type SpawnOptions } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, mkdirSync, mkdtempSync } from "node:fs";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { onTestFailed, onTestFinished } from "vitest";

const DEBIANS_POSTGRES = "/usr/lib/postgresql";
/** Debian keeps both servers off an ordinary user's path. */
export const PATH = [
  process.env.PATH,
  "/usr/sbin",
  ...(existsSync(DEBIANS_POSTGRES) ? readdirSync(DEBIANS_POSTGRES) : []).map((version) =>
    join(DEBIANS_POSTGRES, version, "bin"),
  ),
].join(delimiter);

export class Hosts {
  private readonly root = mkdtempSync(join(tmpdir(), "throng-hosts-"));
  /** Apart from 127.0.0.1 and from other tests, so the files' own port numbers are free. */
  private readonly network = `127.${randomInt(1, 255)}.${randomInt(256)}`;
  private readonly running: ChildProcess[] = [];
  private log = "";

  constructor(private readonly names: string[]) {
    chmodSync(this.root, 0o711);
    onTestFailed(() => console.error(this.log));
    onTestFinished(async () => {
      for (const child of this.running.reverse()) await stop(child, "SIGINT");
      rmSync(this.root, { recursive: true, force: true });
    });
  }

  folder(name: string): string {
    mkdirSync(join(this.root, name), { recursive: true });
    return join(this.root, name);
  }

  addressOf(host: string): string {
    if (!this.names.includes(host)) throw new Error(`there is no host named ${host}`);
    return `${this.network}.${this.names.indexOf(host) + 1}`;
  }

  /** Puts an address in place of each name before a port, and of each way for a host to say itself. */
  seenFrom(host: string, text: string): string {
    return text
      .replace(/\b(0\.0\.0\.0|127\.0\.0\.1|localhost)\b/g, this.addressOf(host))
      .replace(/\b[a-z][\w-]*(?=:\d)/g, (name) => this.addressOf(name));
  }

  start(host: string, program: string, args: string[], options: SpawnOptions = {}): ChildProcess {
    const env = { PATH, ...options.env };
    const child = spawn(program, args, { cwd: this.root, ...options, env, stdio: "pipe" });
    child.stderr.on("data", (chunk) => (this.log += `${host}: ${chunk}`));
    this.running.push(child);
    return child;
  }

  /** As its image does: one user, who needs a password and has a database of the same name. */
  startPostgres(host: string, user: string, password: string): void {
    const cwd = this.folder(host);
    const env = { PATH, PGDATA: "data" };
    const options = { cwd, env, stdio: "pipe", ...ownerForPostgres() } as const;
    if (options.uid) chownSync(cwd, options.uid, options.gid!);
    writeFileSync(join(cwd, "password"), password);
    const login = ["--auth=scram-sha-256", `--username=${user}`, "--pwfile=password"];
    execFileSync("initdb", [...login, "--no-sync", "--encoding=UTF8"], options);
    const input = `CREATE DATABASE ${user}`;
    execFileSync("postgres", ["--single", "-F", "postgres"], { ...options, input });
    this.start(host, "postgres", ["-F", "-h", this.addressOf(host), "-k", ""], options);
  }
}

/** Gives its exit status, or null if the signal killed it. */
export async function stop(child: ChildProcess, signal: NodeJS.Signals): Promise<number | null> {
  if (child.kill(signal)) await once(child, "exit");
  return child.exitCode;
}

/** PostgreSQL refuses to run as root. */
function ownerForPostgres(): { uid?: number; gid?: number } {
  const id = (flag: string) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  return process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
}
