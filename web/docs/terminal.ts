// A reader's terminal, in the world of a page's samples. It has `my-game` and the examples beside it.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { BINARY, serve, type Server } from "../client/test/server.js";
import { ROOT } from "./pages.js";
import { worldOf } from "./samples.js";
import { NewWorld } from "./world.js";

export const USUAL_URL = "http://127.0.0.1:7777";

/** These are cut to 1. */
const AMOUNTS = ["--seconds", "--seeds", "--count", "--bots"];
const NEED_A_SERVER = ["bots", "status"];
const NEED_A_STORE = ["backup", "items"];

/** What follows `throng`, however that is started. Nothing for another program. */
export function argumentsOf(line: string): string[] | undefined {
  const call = /^(?:\w+=\S+ )*(?:(?:\S*\/)?throng|cargo run --release --)\s+(.*)/s.exec(line);
  return call?.[1].split(/\s+/);
}

export class Terminal {
  private folder: string;
  private server: Server | undefined;

  constructor(private readonly page: string) {
    // The tutorial starts from nothing, and makes its own world.
    this.folder = (page === "tutorial.md" ? new NewWorld() : worldOf(page)).path;
    onTestFinished(() => this.interrupt());
  }

  async enter(line: string): Promise<void> {
    if (line.startsWith("cd ")) return void (this.folder = resolve(this.folder, line.slice(3)));
    const namesAHost = line.replace(USUAL_URL, "").includes("://");
    const given = namesAHost ? undefined : argumentsOf(line);
    if (!given) throw new Error(`${this.page}: \`${line}\` is neither run nor an exception`);
    const args = given.map((word, at) => (AMOUNTS.includes(given[at - 1]) ? "1" : word));
    const [command, ...rest] = args;
    if (command !== "new") rest.forEach((word) => this.provide(word));

    if (NEED_A_SERVER.includes(command)) {
      const { url } = this.server ?? (await this.start([]));
      return this.run([command, url, ...rest.filter((word) => word !== USUAL_URL)]);
    }
    if (NEED_A_STORE.includes(command)) await this.start(["my-game"]);
    await this.interrupt();
    if (command === "run") await this.start(rest);
    else this.run(args);
  }

  private provide(word: string): void {
    const path = join(this.folder, word);
    if (existsSync(path)) return;
    if (word === "my-game") this.run(["new", word]);
    const filter = (source: string) => basename(source) !== ".throng";
    if (word.startsWith("examples/")) cpSync(join(ROOT, word), path, { recursive: true, filter });
  }

  private run(args: string[]): void {
    const input = "a new password\n";
    const ran = spawnSync(BINARY, args, { cwd: this.folder, encoding: "utf8", input });
    const said = `throng ${args.join(" ")}\n${ran.stdout}${ran.stderr}`;
    // A planted bug is there to be found.
    const isPlanted = args.includes("--plant");
    expect(ran.status, said).toBe(isPlanted ? 1 : 0);
    if (isPlanted) expect(said).toContain("repeat it with");
  }

  /** `throng run`, on a free port. */
  private async start(args: string[]): Promise<Server> {
    const [name, ...flags] = args[0]?.startsWith("-") === false ? args : [".", ...args];
    const world = resolve(this.folder, name);
    const data = join(extname(name) ? this.folder : world, ".throng");
    const absolute = flags.map((word, at) =>
      flags[at - 1] === "--record" ? resolve(this.folder, word) : word,
    );
    this.server = await serve(world, [...absolute, "--data", data]);
    expect((await fetch(`${this.server.url}/healthz`)).status).toBe(200);
    return this.server;
  }

  private async interrupt(): Promise<void> {
    await this.server?.stop();
    this.server = undefined;
  }
}
