// A world that `throng new` made in a temporary folder, and the commands that a reader runs in it.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { BINARY } from "../client/test/server.js";

export class NewWorld {
  readonly path = mkdtempSync(join(tmpdir(), "throng-docs-"));

  constructor() {
    onTestFinished(() => rmSync(this.path, { recursive: true, force: true }));
    this.report("new", ".");
  }

  /** What a command prints with `--json`, whether or not it succeeds. */
  report(...args: string[]) {
    const ran = spawnSync(BINARY, [...args, "--json"], { cwd: this.path, encoding: "utf8" });
    expect(ran.stdout, `throng ${args.join(" ")}: ${ran.error ?? ran.stderr}`).toBeTruthy();
    return JSON.parse(ran.stdout);
  }

  expectTestsToPass(passed: number, ...flags: string[]): void {
    const report = this.report("test", ...flags);
    expect(report, JSON.stringify(report, null, 2)).toMatchObject({ passed, failed: 0 });
  }

  read(file: string): string {
    return readFileSync(join(this.path, file), "utf8");
  }

  save(file: string, contents: string | Uint8Array): void {
    mkdirSync(dirname(join(this.path, file)), { recursive: true });
    writeFileSync(join(this.path, file), contents);
  }
}
