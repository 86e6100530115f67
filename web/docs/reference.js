// Makes docs/reference.md from the type definitions. `npm run reference` writes it.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { definitionsIn, MODULES } from "./definitions.js";

export const PAGE = new URL("../../docs/reference.md", import.meta.url);

const INTRODUCTION = `# Script reference

<!-- Made from crates/script/types by \`npm run reference --prefix web\`. Edit those files. -->

[Scripts](scripts.md) explains the model, and has the defaults and the limits. Lengths are metres with y
up, and angles are radians: a yaw of zero faces +z. A type that ends in \`?\` may be nil or left out.`;

export function reference() {
  return `${[INTRODUCTION, ...MODULES.flatMap(moduleSection)].join("\n\n")}\n`;
}

/** @param {(typeof MODULES)[number]} module */
function moduleSection({ name, file, first }) {
  const rank = (/** @type {{ name: string }} */ it) =>
    first.includes(it.name) ? first.indexOf(it.name) : first.length;
  const all = shown(definitionsIn(file)).sort((a, b) => rank(a) - rank(b));
  const tables = all.filter(({ members }) => members.length > 0);
  const others = all.filter(({ members }) => members.length === 0);
  return [
    `## \`require("${name}")\``,
    ...tables.flatMap(({ name, about, members }) => [`### ${bare(name)}`, about, table(members)]),
    `### Other types of \`${name}\``,
    table(others),
  ].filter(Boolean);
}

/**
 * Puts a vector's members under its own name, and leaves out the types that are only passed on.
 * @param {import("./definitions.js").Definition[]} all
 */
function shown(all) {
  const members = all.find(({ name }) => name === "VecFields")?.members ?? [];
  return all
    .filter(({ name, type }) => !/^Vec./.test(name) && !/^\w+\.\w+$/.test(type))
    .map((it) => (it.name === "Vec" ? { ...it, members } : it));
}

/** @param {import("./definitions.js").Member[]} members */
function table(members) {
  const rows = members
    .filter(({ name }) => !name.startsWith("_"))
    .map((member) => [`\`${signature(member)}\``, member.about])
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`);
  return ["| name | meaning |", "|---|---|", ...rows].join("\n");
}

/**
 * A function is shown as it is called, with a colon if it is a method, unless it is an option.
 * @param {import("./definitions.js").Member} member
 */
function signature({ name, type }) {
  if (/^[A-Z]/.test(name) && /^\{.*\b_\w+:|filled/.test(type)) return name;
  const isCalled = /^[a-z]/.test(name) && !type.startsWith("((");
  const call = isCalled && /^(<[^>]+>)?\((self: \w+(?:, )?)?(.*\) -> .*)$/.exec(type);
  if (!call) return `${name}: ${type}`;
  const [, generics = "", self, rest] = call;
  return `${self ? ":" : ""}${name}${generics}(${rest.replace(/ -> \(\)$/, "")}`;
}

/** @param {string} name */
function bare(name) {
  return name.replace(/<.*/, "");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, reference());
