// Runs each page's shell samples in order, and holds the other `throng` commands in the manual to `--help`.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { BINARY } from "../client/test/server.js";
import { blocksOf, PAGES, proseOf } from "./pages.js";
import { argumentsOf, Terminal } from "./terminal.js";

/** The lines that are not run here, by a part of each. */
const NOT_RUN = [
  // These compile, or take minutes.
  "cargo install",
  "cargo test",
  "--example vectors",
  "scripts/test",
  "scripts/release",
  "benches/run",
  "vite build",
  "web/viewer/dist",
  // These need root, or Docker.
  "/usr/local/bin",
  "useradd",
  "/srv/throng",
  "/etc/",
  "systemctl",
  "docker ",
  // These name other machines.
  "db.internal",
  "db.example",
  "postgres://db/",
  // crates/throng/tests does the same.
  "--nodes 3 --bots",
  "throng test examples/",
  // The page on content has this with `--out`, which is run.
  "throng budget examples/homestead\n",
  // tutorial.test.ts runs it, in the world that the tutorial has made by then.
  "--behaviour thief",
];

function linesOf(page: string): string[] {
  return blocksOf(page)
    .filter(({ language }) => language === "sh")
    .flatMap(({ text }) => text.replaceAll("\\\n", " ").split("\n"))
    .map((line) => line.replace(/(^| )#.*/, "").trim())
    .filter(Boolean);
}

const isRun = (line: string) => !NOT_RUN.some((part) => `${line}\n`.includes(part));

test.for(PAGES.filter((page) => linesOf(page).some(isRun)))("the commands of %s", async (page) => {
  const terminal = new Terminal(page);
  for (const line of linesOf(page).filter(isRun)) await terminal.enter(line);
});

test("each exception is still in the manual", () => {
  const all = PAGES.flatMap(linesOf)
    .map((line) => `${line}\n`)
    .join("");
  expect(NOT_RUN.filter((part) => !all.includes(part))).toEqual([]);
});

const helps = new Map<string, string>();

function helpOf(command: string[]): string {
  const key = command.join(" ");
  if (!helps.has(key)) helps.set(key, execFileSync(BINARY, [...command, "--help"]).toString());
  return helps.get(key)!;
}

/** The subcommands and flags that `--help` does not list. */
function unknownIn(words: string[]): string[] {
  const command: string[] = [];
  for (const word of words) {
    const listed = /^Commands:\n((?: .*\n)+)/m.exec(helpOf(command))?.[1];
    if (!listed || !/^[a-z]/.test(word)) break;
    if (!listed.includes(`\n  ${word} `) && !listed.startsWith(`  ${word} `)) return [word];
    command.push(word);
  }
  const known = [...helpOf(command).matchAll(/^ {2}(?:-\w,| {3}) (--[\w-]+)/gm)].map((it) => it[1]);
  const flags = words.flatMap((word) => /^\[?(--[\w-]+)/.exec(word)?.[1] ?? []);
  return flags.filter((flag) => !known.includes(flag));
}

test("every subcommand and flag exists, in the lines that are not run and in sentences", () => {
  const wrong = PAGES.flatMap((page) => {
    const quoted = [...proseOf(page).matchAll(/`(throng [^`]+)`/g)].map(([, line]) => line);
    return [...linesOf(page).filter((line) => !isRun(line)), ...quoted].flatMap((line) =>
      unknownIn(argumentsOf(line) ?? []).map((word) => `${page}: ${word} in \`${line}\``),
    );
  });
  expect(wrong).toEqual([]);
});
