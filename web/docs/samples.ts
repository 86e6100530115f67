// Makes a world of a page's samples. `stories/PAGE/` is the rest of that world, with tests of what the
// page claims. A sample that is part of a script takes the place of the line `-- The sample.` there.
import { generateKeyPairSync } from "node:crypto";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { heightPng, triangleGltf } from "../client/test/files.js";
import { blocksOf, ROOT } from "./pages.js";
import { NewWorld } from "./world.js";

const PLACE = "-- The sample.";

const homestead = (file: string) => readFileSync(join(ROOT, "examples/homestead", file));

/** For the files that samples name, by their endings. Throng tells a sound's format by its bytes. */
const STAND_INS: Record<string, () => string | Uint8Array> = {
  glb: () => homestead("models/anvil.glb"),
  gltf: () => triangleGltf(1),
  ogg: () => homestead("sounds/chop.wav"),
  png: () => heightPng(9, (column) => column * 4000),
  pem: () => generateKeyPairSync("ed25519").publicKey.export({ type: "spki", format: "pem" }),
};

/** A sample's own cache is on a file server. */
const NO_SHARED_CACHE = ["--set", "content.cache=.throng/shared"];

export function storyOf(page: string): string {
  return join(ROOT, "web/docs/stories", basename(page, ".md"));
}

/** It must load with all the samples in, and before one takes the place of another. */
export function worldOf(page: string): NewWorld {
  const [world, story] = [new NewWorld(), storyOf(page)];
  const expectToLoad = () => expect(world.report("check", ...NO_SHARED_CACHE).problems).toEqual([]);
  if (existsSync(story)) cpSync(story, world.path, { recursive: true });

  const saved = new Map<string, string>();
  for (const { file, text, isMore } of blocksOf(page)) {
    if (!file) continue;
    if (saved.has(file) && !isMore) expectToLoad();
    const sample = isMore ? `${saved.get(file)}\n${text}` : text;
    saved.set(file, sample);
    const around = existsSync(join(story, file)) ? readFileSync(join(story, file), "utf8") : PLACE;
    expect(around, `the story's ${file}`).toContain(PLACE);
    world.save(file, around.split(PLACE).join(sample));
    for (const [, path, ending] of text.matchAll(/"([\w/]+\.(\w+))"/g)) {
      if (ending in STAND_INS) world.save(path, STAND_INS[ending]());
    }
  }
  expectToLoad();
  return world;
}
