// The check of licences, on small repositories with known dependencies.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

const SCRIPT = fileURLToPath(new URL("../../scripts/licences.mjs", import.meta.url));

test("a dependency passes if one of its choices is allowed, and a tool is not judged", () => {
  const checked = check(
    { choice: "GPL-3.0-only OR MIT", slash: "MIT/Apache-2.0", both: "ISC AND (MIT OR MPL-2.0)" },
    { shipped: { license: "MIT" }, tool: { license: "GPL-3.0-only", dev: true } },
  );
  expect(checked).toMatchObject({ status: 0, stdout: expect.stringContaining("all 4 ") });
});

test("each dependency whose licence is not allowed, not known or not given is named", () => {
  const { status, stderr } = check(
    { fine: "MIT", copyleft: "GPL-3.0-only", both: "MIT AND MPL-2.0", silent: undefined },
    { vague: { license: "SEE LICENSE IN terms.txt" }, viral: { license: "AGPL-3.0-only" } },
  );
  const named = [...stderr.matchAll(/^error: .* (\w+) 1\.0\.0 /gm)].map(([, name]) => name);
  expect(named).toEqual(["both", "copyleft", "silent", "vague", "viral"]);
  expect(status).toBe(1);
});

function check(crates: Record<string, string | undefined>, npm: Record<string, object>) {
  const root = mkdtempSync(join(tmpdir(), "throng-licences-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  function save(file: string, text: string): void {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  function saveCrate(name: string, rest: string): void {
    save(`${name}/Cargo.toml`, `[package]\nname = "${name}"\nversion = "1.0.0"\n${rest}`);
    save(`${name}/src/lib.rs`, "");
  }

  for (const [name, licence] of Object.entries(crates)) {
    saveCrate(name, licence ? `license = "${licence}"` : "");
  }
  const paths = Object.keys(crates).map((name) => `${name}.path = "../${name}"`);
  saveCrate("game", ["[dependencies]", ...paths].join("\n"));
  const packages = Object.entries(npm).map(([name, rest]) => [
    `node_modules/${name}`,
    { version: "1.0.0", ...rest },
  ]);
  save("game/web/package-lock.json", JSON.stringify({ packages: Object.fromEntries(packages) }));

  const cwd = join(root, "game");
  execFileSync("cargo", ["generate-lockfile", "--offline", "--quiet"], { cwd });
  return spawnSync(process.execPath, [SCRIPT, "check"], { cwd, encoding: "utf8" });
}
