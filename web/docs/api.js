// Makes the snapshots of all that is public, in api/. `node web/docs/api.js` writes them.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { definitionsIn, MODULES } from "./definitions.js";
import { rustApi } from "./rust-api.js";
import { serverApi } from "./server-api.js";
import { signatures } from "./signatures.js";

export const FOLDER = new URL("../../api/", import.meta.url);

const NOTICE = "# Games depend on this, so it may only grow. `node web/docs/api.js` renews it.";
const BINARY =
  process.env.THRONG_BIN ?? fileURLToPath(new URL("../../target/debug/throng", import.meta.url));
const VIEWER = "@throng/client/viewer";

/** Each file's text, by its name. */
export function snapshots() {
  const entries = [...signatures()];
  const sections = (/** @type {typeof entries} */ some) =>
    some.flatMap(([entry, declarations]) => [`## ${entry}`, ...declarations]);
  return {
    "sdk.txt": page(sections(entries.filter(([entry]) => entry !== VIEWER))),
    "viewer.txt": page(sections(entries.filter(([entry]) => entry === VIEWER))),
    "rust.txt": page(rustApi()),
    "server.txt": page(serverApi(BINARY)),
    "luau.txt": page(MODULES.flatMap(({ name, file }) => [`## ${name}`, ...luauTypes(file)])),
  };
}

/**
 * In order of name, so that moving a type or a member changes nothing.
 * @param {string} file
 */
function luauTypes(file) {
  const types = definitionsIn(file).map(({ name, type, members }) => {
    if (members.length === 0) return `${name} = ${type}`;
    const lines = members.map((member) => `${name}.${member.name}: ${member.type}`);
    return lines.sort().join("\n");
  });
  return types.sort();
}

/** @param {string[]} blocks */
function page(blocks) {
  return `${[NOTICE, ...blocks].join("\n\n")}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(snapshots()))
    writeFileSync(new URL(name, FOLDER), text);
}
