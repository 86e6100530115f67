// Lists what an operator can depend on: commands and flags, settings, routes and metrics.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const STABLE_BENCHMARK = "replication";

/** @param {string} binary */
export function serverApi(binary) {
  const routes = [
    ...found("server/src/http/mod.rs", /\.route\("(\/(?!studio|api).*?)", get\(/g, "GET $1"),
    ...found("wire/src/stream.rs", /PLAY_PATH: &str = "(.*)"/g, "GET $1"),
    ...found("wire/src/content.rs", /CONTENT_PATH: &str = "(.*)"/g, "GET $1{hash}"),
    ...found("server/src/http/api/mod.rs", /\("([A-Z]+)", \[(.*)\]\) =>/g, "$1 /api/$2").map((it) =>
      it.replace("who", "{who}").replaceAll(", ", "/").replaceAll('"', ""),
    ),
  ];
  return [
    ...["## Commands", ...commands(binary, [])],
    ...[
      "## Settings",
      found("content/src/settings/keys.rs", /^ {4}(\w+\.\w+) /gm, "$1").join("\n"),
    ],
    ...["## Routes", routes.sort().join("\n")],
    "## Metrics",
    found("server/src/watching/metrics.rs", /^ {4}(\w+): (\w+).*";$/gm, "throng_$1: $2").join("\n"),
    found("server/src/watching/metrics.rs", /\[\("(\w+)", /g, "label: $1").join("\n"),
  ];
}

/**
 * @param {string} file
 * @param {RegExp} pattern
 * @param {string} form
 */
function found(file, pattern, form) {
  const text = readFileSync(new URL(`../../crates/${file}`, import.meta.url), "utf8");
  const lines = [...text.matchAll(pattern)].map((match) =>
    form.replace(/\$(\d)/g, (_, group) => match[Number(group)]),
  );
  if (lines.length === 0) throw new Error(`nothing in ${file} matches ${pattern}`);
  return lines.sort();
}

/**
 * @param {string} binary
 * @param {string[]} path
 * @returns {string[]}
 */
function commands(binary, path) {
  const help = execFileSync(binary, [...path, "-h"], { encoding: "utf8" });
  const section = (/** @type {string} */ title) =>
    new RegExp(`^${title}:\\n((?:.+\\n?)+)`, "m").exec(help)?.[1].trimEnd() ?? "";
  const inner = [...section("Commands").matchAll(/^ {2}(\S+)/gm)]
    .map(([, name]) => name)
    .filter((name) => name !== "help" && (path[0] !== "bench" || name === STABLE_BENCHMARK));
  const flags = [
    ...section("Options").matchAll(/^ +(?:-\w, )?(--\S+(?: [[<]\S+)?)(.*(?:\n {8,}.*)*)/gm),
  ]
    .filter(([, flag]) => flag !== "--help")
    .map(([, flag, rest]) => [
      flag,
      ...(rest.match(/\[(default: \S+|possible values: .*?)\]/g) ?? []),
    ])
    .map((words) => `  ${words.join(" ")}`);
  const own = [/^Usage: (.*)/m.exec(help)?.[1], ...flags.sort()].join("\n");
  return [own, ...inner.sort().flatMap((name) => commands(binary, [...path, name]))];
}
