// The manual's pages, and their code blocks. One whose fence says `file=PATH` is that file, or a diff of it.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DOCS = join(ROOT, "docs");

/** Paths from `docs/`. */
export const PAGES = [
  "../README.md",
  ...readdirSync(DOCS).filter((name) => name.endsWith(".md")),
  ...readdirSync(join(ROOT, "examples")).map((name) => `../examples/${name}/README.md`),
].filter((page) => existsSync(join(DOCS, page)));

/** In a list too, and with no language. */
const FENCED = /^( *)(?:```|~~~)(\S*)(.*)\n([^]*?)^ *(?:```|~~~)$/gm;

export interface Block {
  page: string;
  language: string;
  text: string;
  /** TOML that names none is `world.toml`. */
  file: string | undefined;
  /** Its fence ends in `more`: it adds to what the page has put in its file. */
  isMore: boolean;
  /** It is a mistake that the reader takes back, and the next block is what Throng says of it. */
  isUndone: boolean;
}

function textOf(page: string): string {
  return readFileSync(join(DOCS, page), "utf8");
}

export function proseOf(page: string): string {
  return textOf(page).replace(FENCED, "");
}

export function blocksOf(page: string): Block[] {
  return [...textOf(page).matchAll(FENCED)].map(([, indent, language, rest, text]) => ({
    page,
    language,
    text: text.replace(new RegExp(`^${indent}`, "gm"), ""),
    file: /file=(\S+)/.exec(rest)?.[1] ?? (language === "toml" ? "world.toml" : undefined),
    isMore: rest.endsWith(" more"),
    isUndone: rest.endsWith(" undo"),
  }));
}

/** Those of every page. */
export function blocksIn(language: string): Block[] {
  return PAGES.flatMap(blocksOf).filter((block) => block.language === language);
}

export function patched(source: string, diff: string): string {
  const lines = diff.trimEnd().split("\n");
  const without = (sign: string) =>
    lines.flatMap((line) => (line.startsWith(sign) ? [] : [line.slice(1)])).join("\n");
  const around = source.split(without("+"));
  if (around.length !== 2) throw new Error(`this fits ${around.length - 1} places:\n${diff}`);
  return around.join(without("-"));
}
