// Holds the manual's links, and the code that the architecture names, to the repository.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { DOCS, PAGES, proseOf, ROOT } from "./pages.js";

function linksOf(page: string) {
  return [...proseOf(page).matchAll(/\[([^\]]*)\]\(([^)\s]+)\)/g)]
    .filter(([, , target]) => !/^\w+:/.test(target))
    .map(([link, text, target]) => {
      const [file, anchor] = target.split("#");
      return { link, text, anchor, path: join(DOCS, dirname(page), file || basename(page)) };
    });
}

/** As GitHub makes them of headings. */
function anchorsOf(path: string): string[] {
  return [...proseOf(relative(DOCS, path)).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

test.for(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = linksOf(page).filter(
    ({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
});

test("the README lists every page", () => {
  const listed = linksOf("../README.md").map(({ path }) => path);
  const pages = PAGES.filter((page) => !page.startsWith(".."));
  expect(pages.filter((page) => !listed.includes(join(DOCS, page)))).toEqual([]);
});

test("each function that the architecture links to is defined in that file", () => {
  const functions = linksOf("architecture.md").filter(({ path }) => /\.(rs|ts)$/.test(path));
  const moved = functions.filter(({ text, path }) => {
    const [type, name] = text.replaceAll("`", "").split(/::|\./);
    const source = readFileSync(path, "utf8");
    const definition = new RegExp(`(fn|^  (private )?) ?${name}[(<]`, "m");
    return !new RegExp(`(impl|class).* ${type}\\b`).test(source) || !definition.test(source);
  });
  expect(functions).not.toEqual([]);
  expect(moved.map(({ link }) => link)).toEqual([]);
});

test("each path that the architecture names exists, from the root or within a crate's `src`", () => {
  const named = [...proseOf("architecture.md").matchAll(/`(\w+)\/([\w/.]+)`/g)];
  const missing = named.filter(
    ([, first, rest]) =>
      !existsSync(join(ROOT, first, rest)) && !existsSync(join(ROOT, "crates", first, "src", rest)),
  );
  expect(named).not.toEqual([]);
  expect(missing.map(([path]) => path)).toEqual([]);
});

test("the architecture says of every crate what it must never know", () => {
  const rows = [...proseOf("architecture.md").matchAll(/^\| `(\w+)` \| .+ \| \w.* \|$/gm)];
  expect(rows.map(([, name]) => name).sort()).toEqual(readdirSync(join(ROOT, "crates")).sort());
});
