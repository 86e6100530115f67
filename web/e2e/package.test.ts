// The SDK as a game gets it: packed by npm, and unpacked into an app outside the repository.
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { preview } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { errorsOf, eventually, newTab, serveWorld, useChromium } from "./browser.js";
import { WorldFolder } from "./folders.js";

const WEB = fileURLToPath(new URL("..", import.meta.url));

const GAME = `
import { connect } from "@throng/client";
import { peersOf } from "@throng/client/peers";
import type { ClientModule } from "@throng/client/viewer";
import type { World } from "./world.js";

export const hud: ClientModule<World> = (viewer) => viewer.notify("Hello");

const client = connect<World>(location.hash.slice(1), { name: "Ada" });
// @ts-expect-error: if the types had fallen back to any, this would compile.
client.setInput("NoSuchInput", true);
await client.ready();
const model = await client.assets.acquire("models/bush.gltf").load();
document.title = JSON.stringify({
  world: client.world?.name,
  transport: client.transport,
  model: new TextDecoder().decode(model?.bytes.subarray(0, 4)),
  hasPeers: peersOf(client).isOffered,
});
`;

const PAGE = '<link rel="icon" href="data:,"><script type="module" src="main.ts"></script>';

let app: string;
const inApp = (...path: string[]) => join(app, ...path);
const inPackage = (path: string) => inApp("node_modules/@throng/client", path);
const manifest = () => JSON.parse(fs.readFileSync(inPackage("package.json"), "utf8"));

async function run(program: string, ...args: string[]): Promise<string> {
  const ran = await promisify(execFile)(program, args, { cwd: app }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
  return ran.stdout;
}

const runTool = (name: string, ...args: string[]) =>
  run(join(WEB, "node_modules/.bin", name), ...args);

useChromium();

beforeAll(async () => {
  app = fs.mkdtempSync(join(tmpdir(), "throng-app-"));
  fs.writeFileSync(inApp("package.json"), '{ "type": "module" }');
  await run("npm", "pack", "--offline", join(WEB, "client"));
  const archive = fs.readdirSync(app).find((name) => name.endsWith(".tgz"))!;
  fs.mkdirSync(inPackage("."), { recursive: true });
  await run("tar", "-xf", archive, "--strip-components=1", "-C", inPackage("."));
  for (const name of Object.keys(manifest().dependencies)) {
    fs.symlinkSync(join(WEB, "node_modules", name), inApp("node_modules", name));
  }
});

afterAll(() => fs.rmSync(app, { recursive: true, force: true }));

test("the package has its licences, and each of its entry points loads", async () => {
  for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
    expect(fs.readFileSync(inPackage(name))).toEqual(fs.readFileSync(join(WEB, "..", name)));
  }
  for (const [entry, targets] of Object.entries<object>(manifest().exports)) {
    expect(Object.values(targets).filter((path) => !fs.existsSync(inPackage(path)))).toEqual([]);
    await run(process.execPath, "-e", `import("@throng/client${entry.slice(1)}")`);
  }
});

test("the sample in the package's README plays from plain Node", async () => {
  const { url } = await serveWorld(["--set", "world.name=Meadow"]);
  const [, sample] = /```js\n([^]*?)```/.exec(fs.readFileSync(inPackage("README.md"), "utf8"))!;
  fs.writeFileSync(inApp("sample.js"), sample.replace("http://127.0.0.1:7777", url));

  expect(await run(process.execPath, "sample.js")).toMatch(/^Meadow .*true/);
});

test("a Vite app type-checks and builds with the package, and plays in Chromium", async () => {
  const world = WorldFolder.copyOf("plain");
  world.run(["types", "--out", app], "");
  fs.writeFileSync(inApp("main.ts"), GAME);
  fs.writeFileSync(inApp("index.html"), PAGE);
  const strictly = ["--noEmit", "--strict", "--skipDefaultLibCheck", "--target", "es2022"];
  // The types must resolve by Node's rules, which are stricter than a bundler's.
  await runTool("tsc", "main.ts", ...strictly, "--module", "nodenext");
  await runTool("vite", "build");
  const site = await preview({ root: app, preview: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => site.close());

  const tab = await newTab();
  const errors = errorsOf(tab);
  await tab.goto(`${site.resolvedUrls!.local[0]}#${await world.serve()}`);

  const played = { world: "Plain", transport: "webtransport", model: "glTF", hasPeers: false };
  await eventually(() => tab.title()).toBe(JSON.stringify(played));
  // A worker that had failed would have been ended.
  expect(tab.workers()).toHaveLength(1);
  expect(errors).toEqual([]);
});
