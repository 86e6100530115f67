// Reads the script API's type definitions, which StyLua keeps at one member to a line or a block.
import { readFileSync } from "node:fs";

/** @typedef {{ name: string, type: string, about: string }} Member */
/** @typedef {Member & { members: Member[] }} Definition */

/** Each module, its file, and the types that come first in the reference. */
export const MODULES = [
  { name: "@throng", file: "init.luau", first: ["World", "FieldKinds", "Prefab", "Entity", "Vec"] },
  { name: "@throng/bot", file: "bot.luau", first: ["Bot", "Behaviour", "Player"] },
  { name: "@throng/test", file: "test.luau", first: ["Test", "Stage"] },
];

/**
 * @param {string} file A file of `crates/script/types`.
 * @returns {Definition[]}
 */
export function definitionsIn(file) {
  const url = new URL(`../../crates/script/types/${file}`, import.meta.url);
  const declaration = /((?:^---.*\n)*)^(?:export )?type (\S+) =( \{\n[^]*?^\}|.*(?:\n\t.*)*)$/gm;
  return [...readFileSync(url, "utf8").matchAll(declaration)].map(([, comment, name, type]) => ({
    name,
    type: type.replace(/\n\t+/g, " ").trim(),
    about: prose(comment),
    members: type.startsWith(" {\n") ? membersOf(type) : [],
  }));
}

/** @param {string} table */
function membersOf(table) {
  const member = /((?:^\t---.*\n)*)^\t(?:read )?(\w+): (.*(?:\n\t[\t)}].*)*),$/gm;
  return [...table.matchAll(member)].map(([, comment, name, type]) => ({
    name,
    type: type
      .replace(/\(\n\t+/g, "(")
      .replace(/\n\t+\)/g, ")")
      .replace(/\n\t+/g, " "),
    about: prose(comment),
  }));
}

/** @param {string} comment */
function prose(comment) {
  return comment.replace(/\s*^\t?---\s*/gm, " ").trim();
}
