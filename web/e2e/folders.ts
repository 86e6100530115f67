// Worlds in temporary folders, which a test may edit while they are served.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { BINARY, serve, type Server } from "../client/test/server.js";

export class WorldFolder {
  private readonly path: string;
  private server: Server | undefined;

  private constructor() {
    const parent = mkdtempSync(join(tmpdir(), "throng-e2e-"));
    onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
    this.path = join(parent, "world");
  }

  /** What `throng new` makes. */
  static fresh(): WorldFolder {
    const folder = new WorldFolder();
    execFileSync(BINARY, ["new", folder.path]);
    return folder;
  }

  static duel(): WorldFolder {
    return WorldFolder.copyOf("duel");
  }

  /** The path is from this file. What the original has saved is left behind. */
  static copyOf(path: string): WorldFolder {
    const folder = new WorldFolder();
    const filter = (source: string) => basename(source) !== ".throng";
    cpSync(fileURLToPath(new URL(path, import.meta.url)), folder.path, { recursive: true, filter });
    return folder;
  }

  /** Returns its address. What it saves is there when it is served again. */
  async serve(args: string[] = [], port = 0): Promise<string> {
    const server = await serve(this.path, [...args, "--data", join(this.path, ".throng")], port);
    onTestFinished(() => server.stop());
    this.server = server;
    return server.url;
  }

  async stop(): Promise<void> {
    await this.server?.stop();
  }

  /** Runs a command of `throng` in it. */
  run(args: string[], input: string): void {
    execFileSync(BINARY, args, { cwd: this.path, input });
  }

  read(file: string): string {
    return readFileSync(join(this.path, file), "utf8");
  }

  save(file: string, contents: string | Uint8Array): void {
    mkdirSync(dirname(join(this.path, file)), { recursive: true });
    writeFileSync(join(this.path, file), contents);
  }
}
