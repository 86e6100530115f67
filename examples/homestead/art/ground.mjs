// The ground's textures: tiling noise between two colours, as PNGs with a small palette.
import { Buffer } from "node:buffer";
import { deflateSync } from "node:zlib";
import { randomFrom, times } from "./shapes.mjs";

const SIDE_PX = 128;
const SHADES = 16;

/** `layers` are `[cells across, cells down, weight]`. */
function texture(dark, light, layers) {
  const noises = layers.map(([across, down], seed) =>
    noise(across, down, randomFrom(seed + across)),
  );
  const shadeAt = (x, y) => {
    const sum = layers.reduce((sum, [, , weight], at) => sum + weight * noises[at](x, y), 0.5);
    return Math.min(Math.max(Math.floor(sum * SHADES), 0), SHADES - 1);
  };
  const [from, to] = [dark, light].map((colour) => [...Buffer.from(colour.slice(1), "hex")]);
  const mixed = (step) => from.map((it, at) => Math.round(mix(it, to[at], step / (SHADES - 1))));
  const rows = times(SIDE_PX, (y) => [0, ...times(SIDE_PX, (x) => shadeAt(x, y))]);
  return png(times(SHADES, mixed).flat(), rows.flat());
}

const mix = (from, to, share) => from + (to - from) * share;

/** From -0.5 to 0.5. */
function noise(across, down, random) {
  const values = times(down, () => times(across, () => random() - 0.5));
  const locate = (px, cells) => {
    const at = (px * cells) / SIDE_PX;
    return [Math.floor(at), (Math.floor(at) + 1) % cells, (at % 1) ** 2 * (3 - 2 * (at % 1))];
  };
  return (x, y) => {
    const [[left, right, alongX], [top, bottom, alongY]] = [locate(x, across), locate(y, down)];
    const row = (index) => mix(values[index][left], values[index][right], alongX);
    return mix(row(top), row(bottom), alongY);
  };
}

function png(palette, rows) {
  const chunk = (name, bytes) => {
    const body = Buffer.concat([Buffer.from(name), Buffer.from(bytes)]);
    return Buffer.concat([word(bytes.length), body, word(crc(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", [...word(SIDE_PX), ...word(SIDE_PX), 8, 3, 0, 0, 0]),
    chunk("PLTE", palette),
    chunk("IDAT", deflateSync(Buffer.from(rows), { level: 9 })),
    chunk("IEND", []),
  ]);
}

const word = (number) => Buffer.from(Uint32Array.of(number).buffer).reverse();

function crc(bytes) {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum;
}

export const TEXTURES = {
  grass: texture("#52853a", "#83b150", [
    [5, 5, 0.25],
    [16, 16, 0.3],
    [64, 64, 0.45],
    [128, 128, 0.3],
  ]),
  dirt: texture("#745a3c", "#a3855a", [
    [6, 6, 0.3],
    [24, 24, 0.4],
    [64, 64, 0.4],
    [128, 128, 0.2],
  ]),
  rock: texture("#6c6c6e", "#a5a298", [
    [4, 8, 0.45],
    [10, 24, 0.45],
    [48, 64, 0.35],
  ]),
  sand: texture("#c7b283", "#e6d6a8", [
    [4, 16, 0.4],
    [32, 32, 0.2],
    [128, 128, 0.45],
  ]),
};
