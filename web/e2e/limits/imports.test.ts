// The limits on files that other programs make, and on backups.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { files, lines, testBounds, times } from "./bounds.js";
import { MIB, run, worldOf } from "./capped.js";
import { png } from "./png.js";

describe("pictures", () => {
  const picture = (side: number) => ({ "a.png": png(side, 2) });
  testBounds("inspect a.png", [
    ["a heightmap's side", 8192, picture, "over the limit of 8192 a side"],
  ]);
  testBounds("inspect a.png --image", [
    ["an image's side", 8192, picture, "at most 8192 pixels a side"],
  ]);
});

describe("models", () => {
  const gltf = (parts: object) => ({
    "a.gltf": JSON.stringify({ asset: { version: "2.0" }, ...parts }),
  });
  /** With no buffer view, it holds zeros. */
  const accessor = (type: string, count: number, componentType = 5126) => ({
    type,
    count,
    componentType,
  });
  const buffers = (bytes: number) => {
    const sizes = times(Math.ceil(bytes / (64 * MIB)), (i) =>
      Math.min(64 * MIB, bytes - i * 64 * MIB),
    );
    return {
      ...gltf({ buffers: sizes.map((byteLength, i) => ({ uri: `${i}.bin`, byteLength })) }),
      ...files(sizes.length, (i) => [`${i}.bin`, sizes[i]]),
    };
  };
  const mesh = (vertices: number, triangles: number) =>
    gltf({
      accessors: [accessor("VEC3", vertices), accessor("SCALAR", 3 * triangles, 5125)],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
      nodes: [{ mesh: 0 }],
      scenes: [{ nodes: [0] }],
    });
  const chain = (n: number) =>
    gltf({ nodes: times(n, (i) => (i + 1 < n ? { children: [i + 1] } : {})) });
  testBounds("inspect a.gltf", [
    ["bytes", 256 * MIB, buffers, "larger than 256 MB", { memoryMib: 1024 }],
    [
      "numbers",
      2 ** 25,
      (n) => gltf({ accessors: [accessor("SCALAR", n)] }),
      "more than 33554432 numbers",
    ],
    ["triangles", 4_000_000, (n) => mesh(3, n), "more than 4000000 triangles"],
    ["vertices", 4_000_000, (n) => mesh(n, 1), "more than 4000000 triangles or vertices"],
    ["nodes", 65_536, (n) => gltf({ nodes: times(n, () => ({})) }), "more than 65536 nodes"],
    ["depth", 256, chain, "more than 256 deep"],
  ]);
});

describe("Tiled maps", () => {
  const tmx = (inside: string, width = 1, height = 1) => ({
    "maps/a.tmx": `<map orientation="orthogonal" width="${width}" height="${height}" tilewidth="1" tileheight="1">${inside}</map>`,
    "zones/a.toml": '[[map]]\nat = [0, 0]\nfile = "maps/a.tmx"\ncell_m = 0.125',
  });
  const layer = (width: number, height: number) =>
    `<layer width="${width}" height="${height}"><data encoding="base64" compression="zlib">` +
    `${deflateSync(Buffer.alloc(4 * width * height)).toString("base64")}</data></layer>`;
  const cells = (n: number) =>
    tmx(layer(1024, 1024).repeat(16) + layer(1, 1).repeat(n - 2 ** 24), 1024, 1024);
  const objects = (n: number, object: (i: number) => string) =>
    tmx(`<objectgroup>${lines(n, object)}</objectgroup>`, 512, 512);
  const wall = (i: number) =>
    `<object class="wall" x="${2 * (i % 200)}" y="${2 * Math.floor(i / 200)}" width="1" height="1"/>`;
  const tileset = (i: number) => `<tileset firstgid="${i + 1}" tilewidth="1" tileheight="1"/>`;
  const nested = (n: number) => tmx("<group>".repeat(n - 1) + "</group>".repeat(n - 1));
  testBounds("inspect maps/a.tmx", [
    ["cells", 2 ** 24, cells, "more than 16777216 cells"],
    ["objects", 100_000, (n) => objects(n, () => "<object/>"), "more than 100000 objects"],
    ["tilesets", 1024, (n) => tmx(lines(n, tileset)), "more than 1024 tilesets"],
    ["depth", 64, nested, "more than 64 deep"],
  ]);
  // These hold when a zone lays the map out.
  testBounds("check", [
    ["a side", 4096, (n) => tmx(layer(n, 1), n), "1 to 4096 cells"],
    [
      "walls",
      20_000,
      (n) => objects(n, wall),
      "more than 20000 separate walls",
      { onlyPast: true },
    ],
  ]);
});

describe("traces", () => {
  const line = (n: number) => ({
    "a.csv": `t,id,x,z,note\n${"0,a,0,0,".padEnd(n - 1, "a")}\n1,a,1,1,\n`,
  });
  testBounds("inspect a.csv", [
    ["bytes", 256 * MIB, (n) => ({ "a.csv": n }), "over the limit of 256 MiB", { onlyPast: true }],
    ["bytes of a line, with its end", MIB, line, "this line is over the limit of 1 MiB"],
  ]);
});

describe("nets", () => {
  const pnml = (inside: string) => ({
    "a.pnml": `<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet">${inside}</net></pnml>`,
  });
  const place = (id: string, tokens: number) =>
    `<place id="${id}"><initialMarking><text>${tokens}</text></initialMarking></place>`;
  const drain = (id: string, tokens: number) =>
    `${place(id, tokens)}<transition id="t${id}"/><arc id="a${id}" source="${id}" target="t${id}"/>`;
  const small = drain("p", 1);
  /** A place that is drained has one state more than it has tokens, and two multiply. */
  const states = (n: number) => pnml(drain("p", 1999) + drain("q", n / 2000 - 1));
  const nested = (n: number) => pnml(small + "<name>".repeat(n - 2) + "</name>".repeat(n - 2));
  testBounds("quest check a.pnml", [
    ["bytes", 64 * MIB, (n) => ({ "a.pnml": n }), "over the limit of 64 MiB", { onlyPast: true }],
    ["depth", 64, nested, "more than 64 deep"],
    [
      "elements",
      1e6,
      (n) => pnml(small + "<name/>".repeat(n - 7)),
      "more than 1000000 elements",
      { past: 1e6 + 20 },
    ],
    ["tokens", 1e9, (n) => pnml(small + place("q", n)), "from 0 to 1000000000"],
    [
      "states of a proof",
      4_000_000,
      states,
      "the limit of 4,000,000 states",
      { past: 4_002_000, memoryMib: 1024 },
    ],
  ]);

  test("a drawing leaves out the nodes past 500", async () => {
    const draw = async (nodes: number) => {
      const folder = worldOf(pnml(small + lines(nodes - 2, (i) => place(`q${i}`, 0))));
      expect((await run(folder, "quest check a.pnml --svg a.svg")).status).toBe(0);
      return readFileSync(join(folder, "a.svg"), "utf8");
    };
    expect(await draw(500)).not.toContain("Not drawn");
    expect(await draw(501)).toContain("Not drawn: the 1 node");
  });
});

describe("benchmarks of paths", () => {
  const grid = (width: number, problems: number) => ({
    "a.map": `type octile\nheight 1\nwidth ${width}\nmap\n${".".repeat(width)}\n`,
    "a.scen": "version 1\n" + `0\ta.map\t${width}\t1\t0\t0\t1\t0\t1\n`.repeat(problems),
  });
  testBounds("path a.map --scenarios a.scen", [
    [
      "bytes of a map",
      64 * MIB,
      (n) => ({ ...grid(2, 1), "a.map": n }),
      "over the limit of 64 MiB",
      { onlyPast: true },
    ],
    [
      "bytes of problems",
      64 * MIB,
      (n) => ({ ...grid(2, 1), "a.scen": n }),
      "over the limit of 64 MiB",
      { onlyPast: true },
    ],
    ["a side", 2048, (n) => grid(n, 1), "from 1 to 2048"],
    ["problems", 1_000_000, (n) => grid(2, n), "more than a million problems", { onlyPast: true }],
  ]);
});

describe("events", () => {
  const csv = (rows: string) => ({ "a.csv": `time,event,x,z,note\n${rows}` });
  testBounds("telemetry import a.csv", [
    [
      "bytes of a line",
      MIB,
      (n) => csv("0,death,0,0,".padEnd(n, "a") + "\n"),
      "a line is over the limit of 1 MiB",
      { past: MIB + 100 },
    ],
    [
      "combinations",
      5000,
      (n) => csv(lines(n, (i) => `0,e${i},0,0,`)),
      "more than 5000 combinations",
    ],
  ]);
});

describe("backups", () => {
  const backup = (bytes: number) => {
    const line = '{"record":["meta","note",0,0,"null"]'.padEnd(bytes - 2) + "}";
    return {
      "a.backup": gzipSync(`{"throng_backup":{"format":1}}\n${line}\n{"end":{"records":1}}\n`, {
        level: 1,
      }),
    };
  };
  testBounds("restore a.backup", [
    ["bytes of a line", 64 * MIB, backup, "over the limit of 64 MiB", { past: 64 * MIB + 2 }],
  ]);
});
