// The release archive, made from the binary under test and used outside the checkout.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { BINARY } from "../client/test/server.js";
import { eventually, joinInNewTab, useChromium, walk } from "./browser.js";
import { Hosts } from "./hosts.js";

const SCRIPT = fileURLToPath(new URL("../../scripts/release", import.meta.url));

useChromium();

test("the archive alone makes a world that a browser plays", async () => {
  const hosts = new Hosts(["throng"]);
  const options = { cwd: hosts.folder("download"), encoding: "utf8" } as const;
  const env = { ...process.env, THRONG_BIN: BINARY };
  const archive = execFileSync(SCRIPT, ["."], { ...options, env }).trim();
  execFileSync("sha256sum", ["--check", `${archive}.sha256`], options);
  execFileSync("tar", ["-xf", archive], options);

  const folder = join(options.cwd, basename(archive, ".tar.gz"));
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  expect(readdirSync(join(folder, "deploy"))).toContain("throng.service");
  expect(readdirSync(join(folder, "deploy")).filter((name) => name.startsWith("."))).toEqual([]);
  for (const file of ["throng.bash", "_throng", "throng.fish"]) {
    expect(read(`completions/${file}`)).toContain("tls-cert");
  }
  expect(read("LICENSE-MIT")).toContain("The Throng contributors");
  for (const holder of ["Roblox Corporation", "Microsoft Corporation", "three.js authors"]) {
    expect(read("THIRD-PARTY-NOTICES.txt").includes(holder), holder).toBe(true);
  }

  const [throng, world] = [join(folder, "throng"), hosts.folder("world")];
  const address = `${hosts.addressOf("throng")}:7777`;
  execFileSync(throng, ["new", world, "--from", "starter"]);
  hosts.start("throng", throng, ["run", world, "--listen", address]);
  await eventually(async () => (await fetch(`http://${address}/healthz`)).status).toBe(200);
  await walk(await joinInNewTab(`http://${address}`), "KeyW");
  expect(await (await fetch(`http://${address}/studio`)).text()).toContain("/studio/assets/");
});
