// Reads the numbers of a constant out of the Rust or TypeScript that declares it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NUMBER = String.raw`-?\b\d+(?:\.\d+)?(?:e\d+)?`;
/** By the end of a name, what turns its unit into bytes or seconds. */
const UNITS: Record<string, number> = { MIB: 2 ** 20, MS: 1e-3, US: 1e-6 };

interface File {
  path: string;
  text: string;
}

function filesIn(folder: string): File[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name).replaceAll("\\", "/"))
    .filter((path) => /\/src\/.*\.(rs|ts)$/.test(path))
    .map((path) => ({ path, text: readFileSync(join(ROOT, path), "utf8") }));
}

const FILES = [...filesIn("crates"), ...filesIn("web/client/src")];

/**
 * `source` is a crate or `web`, any part of a path in it, and a constant's name or the text that comes
 * before a value: `sim MAX_JOBS`, `sim/guilds MAX_MEMBERS`, `content/settings "queue:"`.
 */
export function numbersOf(source: string): number[] {
  const [, owner, part, wanted] = /^(\w+)(\S*) (.+)$/.exec(source) ?? [];
  const folder = owner === "web" ? "web/" : `crates/${owner}/`;
  const files = FILES.filter(({ path }) => path.startsWith(folder) && path.includes(part));
  const unit = UNITS[/_([A-Z]+)$/.exec(wanted)?.[1] ?? ""] ?? 1;
  return evaluate(valueOf(wanted, files)).map((number) => number * unit);
}

/** With the constants that it names written out. */
function valueOf(wanted: string, files: File[]): string {
  const escaped = wanted.slice(1, -1).replace(/[^\w ]/g, "\\$&");
  // A field's type follows the same text as its value does.
  const before = wanted.startsWith('"') ? `${escaped}(?= ?[\\d([])` : `const ${wanted}\\b[^=]*=`;
  const found = files.flatMap((file) =>
    [...file.text.matchAll(new RegExp(before, "g"))].map((match) => ({
      file,
      value: expressionAt(file.text.slice(match.index + match[0].length)),
    })),
  );
  if (found.length !== 1) throw new Error(`${wanted} is in ${found.length} places`);
  const [{ file, value }] = found;
  return value.replace(/\b[A-Z]+(_[A-Z]+)+\b/g, (name) => {
    const homes = FILES.filter(({ text }) => text.includes(`pub const ${name}:`));
    return valueOf(name, file.text.includes(`const ${name}:`) ? [file] : homes);
  });
}

function expressionAt(text: string): string {
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(/[()[\]{},;]/g)) {
    if ("([{".includes(mark)) depth += 1;
    else if (depth === 0) return text.slice(0, index);
    else if (")]}".includes(mark)) depth -= 1;
  }
  return text;
}

/** Each number in an expression, once its arithmetic is done from left to right. */
function evaluate(expression: string): number[] {
  const plain = expression
    .replace(/(?<=\d)_(?=\d)/g, "")
    .replace(/from_millis\((\d+)\)/g, "($1 / 1000)")
    .replace(/ MiB/g, " << 20")
    .replace(/\((\d+ << \d+)\)/g, "$1");
  const sums = plain.match(new RegExp(`${NUMBER}(?: (?:<<|[*/-]) +${NUMBER})*`, "g")) ?? [];
  return sums.map((sum) => {
    const [first, ...rest] = sum.split(/ +/);
    let value = Number(first);
    for (let at = 0; at < rest.length; at += 2) {
      const other = Number(rest[at + 1]);
      if (rest[at] === "-") value -= other;
      else if (rest[at] === "/") value /= other;
      else value *= rest[at] === "<<" ? 2 ** other : other;
    }
    return value;
  });
}
