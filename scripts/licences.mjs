// The licences of the dependencies of the repository that it is run in.
//   check             fails unless every crate and every shipped npm package may be used
//   notices PLATFORM  prints the licence texts of what that platform's binary is made from
import { execFileSync } from "node:child_process";
import console from "node:console";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import process from "node:process";
import { URL } from "node:url";

const satisfies = createRequire(new URL("../web/", import.meta.url))("spdx-satisfies");

/** None of these asks more of a game than that it keeps a notice. */
const ALLOWED = [
  "Apache-2.0",
  "BSD-2-Clause",
  "BSD-3-Clause",
  "BSL-1.0",
  "CC0-1.0",
  "ISC",
  "MIT",
  "NCSA",
  "Unicode-3.0",
  "Zlib",
];
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice)(?!.*\.(rs|js|ts)$)/i;

const [task, platform] = process.argv.slice(2);
if (task === "check") {
  check([...crates(cargoMetadata("--all-features")), ...npmPackages()]);
} else if (task === "notices" && platform) {
  printNotices([...shippedCrates(cargoMetadata("--filter-platform", platform)), ...npmPackages()]);
} else {
  console.error("usage: node scripts/licences.mjs check | notices PLATFORM");
  process.exitCode = 2;
}

function check(dependencies) {
  const refused = dependencies.filter(({ licence }) => !isAllowed(licence));
  for (const { title, licence } of refused) {
    console.error(`error: the licence of ${title} is not allowed: ${licence ?? "it names none"}`);
  }
  if (refused.length > 0) {
    console.error("help: use another dependency, or see ALLOWED in scripts/licences.mjs");
    process.exitCode = 1;
  } else {
    console.log(`The licences of all ${dependencies.length} dependencies are allowed.`);
  }
}

function isAllowed(licence) {
  try {
    return satisfies(licence, ALLOWED);
  } catch {
    // It is missing, or no SPDX expression.
    return false;
  }
}

/** Each text is printed once, under all who share it. */
function printNotices(dependencies) {
  const users = new Map();
  for (const dependency of dependencies) {
    for (const text of textsOf(dependency)) {
      const words = text.replace(/\s+/g, " ");
      if (!users.has(words)) users.set(words, { text, titles: new Set() });
      users.get(words).titles.add(`${dependency.title} (${dependency.licence})`);
    }
  }
  console.log(
    "Throng is built from Rust's standard library (MIT OR Apache-2.0) and these packages.",
  );
  for (const { text, titles } of users.values()) {
    console.log(["", "=".repeat(80), ...titles, "-".repeat(80), text].join("\n"));
  }
}

/** Folders are searched too, since a crate may hold C code with a licence of its own. */
function textsOf({ folder, authors }) {
  const texts = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n").trim());
  const credit = authors?.length ? ` Its authors: ${authors.join(", ")}.` : "";
  return texts.length > 0
    ? texts
    : [`It comes with no licence file, so the standard text applies.${credit}`];
}

function cargoMetadata(...flags) {
  const command = ["metadata", "--locked", "--format-version", "1", ...flags];
  return JSON.parse(execFileSync("cargo", command, { encoding: "utf8", maxBuffer: 1 << 28 }));
}

function crates({ packages, workspace_members }) {
  return packages
    .filter(({ id }) => !workspace_members.includes(id))
    .map(({ name, version, license, authors, manifest_path }) => ({
      title: `the crate ${name} ${version}`,
      // Older crates write OR as a slash.
      licence: license?.replace(/\s*\/\s*/g, " OR "),
      authors,
      folder: dirname(manifest_path),
    }));
}

/** Build dependencies count, since Luau's source arrives as one. */
function shippedCrates(metadata) {
  const reached = new Set([metadata.packages.find(({ name }) => name === "throng").id]);
  for (const id of reached) {
    for (const { pkg, dep_kinds } of metadata.resolve.nodes.find((node) => node.id === id).deps) {
      if (dep_kinds.some(({ kind }) => kind !== "dev")) reached.add(pkg);
    }
  }
  return crates({ ...metadata, packages: metadata.packages.filter(({ id }) => reached.has(id)) });
}

/** What the SDK, the viewer and the Studio depend on, without the tools that build and test them. */
function npmPackages() {
  const { packages } = JSON.parse(readFileSync("web/package-lock.json", "utf8"));
  return Object.entries(packages)
    .filter(([path, { dev, link }]) => path.includes("node_modules/") && !dev && !link)
    .map(([path, { version, license }]) => ({
      title: `the npm package ${path.split("node_modules/").pop()} ${version}`,
      licence: license,
      folder: join("web", path),
    }));
}
