// Compiles the samples in TypeScript against the SDK, and runs them against a server.
import { join } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import * as sdk from "../client/src/index.js";
import * as peers from "../client/src/peers/index.js";
import { triangleGltf } from "../client/test/files.js";
import { serve } from "../client/test/server.js";
import { blocksIn, ROOT } from "./pages.js";
import { worldOf } from "./samples.js";
import { USUAL_URL } from "./terminal.js";

const SOURCE = join(ROOT, "web/client/src");
const MISTAKE = /^.*\/\/ Does not compile\.$/gm;
const DECLARATION = /^(?:interface|type) (\w+)/gm;

const samples = blocksIn("ts").map(({ text }) => text);
/** Those that give the shapes of views. Each may use another's. */
const shapes = samples.filter((text) => text.match(DECLARATION));
const programs = samples.filter((text) => !shapes.includes(text));

/** What a sample may use without making it. A sample's own names hide these. */
const GIVEN = `import type * as sdk from "@throng/client";
declare global {
  const client: sdk.Client;
  const connect: typeof sdk.connect;
}`;

function sameAsTheSdks(text: string): string {
  const checks = [...text.matchAll(DECLARATION)].map(([, name]) => {
    const theirs = name === "Mailbox" ? "sdk.Letter[]" : `sdk.${name}`;
    return `(own: Plain<${name}>, sdks: Plain<${theirs}>) => ([own, sdks] = [sdks, own]);`;
  });
  return `import type * as sdk from "@throng/client";
    type Plain<T> = T extends object ? { -readonly [K in keyof T]-?: Plain<T[K]> } : T;
    ${text}\n${checks.join("\n")}`;
}

test("the samples compile, but for their mistakes, and the shapes of views are the SDK's", () => {
  const world = worldOf("clients.md");
  world.report("types");
  const files = [
    GIVEN,
    sameAsTheSdks(shapes.join("\n")),
    ...programs.map((text) => `${text.replace(MISTAKE, "// @ts-expect-error\n$&")}\nexport {};`),
  ].map((text, index) => {
    world.save(`sample${index}.ts`, text);
    return join(world.path, `sample${index}.ts`);
  });
  const program = ts.createProgram(files, {
    strict: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    types: [],
    skipLibCheck: true,
    paths: {
      "@throng/client": [join(SOURCE, "index.ts")],
      "@throng/client/*": [join(SOURCE, "*/index.ts")],
    },
  });
  const errors = files
    .map((file) => program.getSourceFile(file))
    .flatMap((it) => [
      ...program.getSyntacticDiagnostics(it),
      ...program.getSemanticDiagnostics(it),
    ])
    .map(({ file, start, messageText }) => {
      const at = file!.text.slice(start).split("\n")[0];
      return `${at}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`;
    });
  expect(errors).toEqual([]);
});

/** Runs a sample to its end. Its clients are given `url`, and must all come to play. */
async function run(text: string, url: string, printed: unknown[][]): Promise<void> {
  const clients: sdk.Client[] = [];
  function connect(address: string, options?: sdk.Options): sdk.Client {
    const client = sdk.connect(address, options);
    onTestFinished(() => client.close());
    clients.push(client);
    return client;
  }
  const modules: Record<string, unknown> = {
    "@throng/client": { ...sdk, connect },
    "@throng/client/peers": peers,
  };
  const client = connect(url);
  await client.ready();
  const given = {
    client,
    connect,
    exports: {},
    require: (name: string) => modules[name],
    console: { log: (...words: unknown[]) => printed.push(words) },
    setInterval(callback: () => void, ms: number) {
      const timer = setInterval(callback, ms);
      onTestFinished(() => clearInterval(timer));
    },
  };
  const source = `${text.replace(MISTAKE, "").replaceAll(USUAL_URL, url)}\nexport {};`;
  const code = ts.transpile(source, {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2022,
  });
  await new Function(...Object.keys(given), `return (async () => {${code}})()`)(
    ...Object.values(given),
  );
  await Promise.all(clients.map((client) => client.ready()));
}

test("the samples run", async () => {
  const world = worldOf("clients.md");
  world.save("models/fox.gltf", triangleGltf(1));
  const server = await serve(world.path);
  onTestFinished(() => server.stop());
  await new sdk.Accounts(server.url).register("Ada", "her password");

  const printed: unknown[][] = [];
  for (const text of programs) await run(text, server.url, printed);

  await expect
    .poll(() => printed, { timeout: 30_000 })
    .toEqual(
      expect.arrayContaining([
        [expect.stringMatching(/^Ada/), "says", "Hello"],
        [expect.any(BigInt), expect.objectContaining({ x: expect.any(Number) })],
        [expect.any(Array), expect.objectContaining({ lobby: "Private" })],
      ]),
    );
});
