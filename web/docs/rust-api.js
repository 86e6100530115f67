// Lists the public Rust API as rustdoc shows it, from the built libraries.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const CRATES = ["throng", "throng_client"];
/** No game can depend on these: they follow from others, are serde's, or name what is internal. */
const UNLISTED =
  /!|\b(Freeze|\w*UnwindSafe|\w*Unpin|\w*erialize|Structural\w+|Argument|InOrder)\b|From<(\w+Error|Malformed|Flat|Damaged)>/;
const ESCAPES = { lt: "<", gt: ">", amp: "&", quot: '"', "#39": "'", "#x27": "'", nbsp: " " };

/** THRONG_ARTIFACTS may name a file of what Cargo printed as it built them. */
export function rustApi() {
  const build = ["build", "--quiet", "--package=throng", "--message-format=json"];
  const messages = process.env.THRONG_ARTIFACTS
    ? readFileSync(process.env.THRONG_ARTIFACTS, "utf8")
    : execFileSync("cargo", build, { encoding: "utf8", maxBuffer: 1 << 26 });
  const artifacts = messages.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  return CRATES.flatMap((name) => {
    const library = artifacts
      .flatMap((it) => (it.target?.name === name ? (it.filenames ?? []) : []))
      .find((file) => file.endsWith(".rlib"));
    return [`## ${name}`, ...itemsOf(name, library)];
  });
}

/**
 * @param {string} name
 * @param {string} library
 */
function itemsOf(name, library) {
  const folder = mkdtempSync(join(tmpdir(), "api-"));
  try {
    writeFileSync(join(folder, "api.rs"), `#[doc(inline)] pub use ${name}::*;`);
    const words = ["api.rs", "--edition=2024", "-L", dirname(library), "--extern"];
    execFileSync("rustdoc", [...words, `${name}=${library}`], { cwd: folder });
    const pages = readdirSync(join(folder, "doc/api")).filter((it) => /^\w+\.\w+\.html$/.test(it));
    pages.sort((a, b) => (a.split(".")[1] < b.split(".")[1] ? -1 : 1));
    return pages.map((page) => describe(readFileSync(join(folder, "doc/api", page), "utf8")));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @param {string} html */
function describe(html) {
  const [own] = html.split('id="blanket-implementations"');
  const [inherent] = own.split(/id="(?:deref-methods|trait-impl|synthetic-impl|foreign-impls)/);
  const texts = (/** @type {string} */ part, /** @type {RegExp} */ pattern) =>
    [...part.matchAll(pattern)].map((match) => plain(match[1]));
  const members = texts(inherent, /<h4 class="code-header">(pub .*?)<\/h4>/gs);
  const traits = texts(own, /<h3 class="code-header">(.*?)<\/h3>/gs)
    .filter((it) => !UNLISTED.test(it) && it.includes(" for "))
    .sort();
  const declaration = texts(own, /<pre class="rust item-decl">(.*?)<\/pre>/gs);
  return [...declaration, ...[...members.sort(), ...traits].map((it) => `  ${it}`)].join("\n");
}

/** @param {string} html */
function plain(html) {
  return html
    .replace(/<summary.*?<\/summary>|<a href="#" class="tooltip".*?<\/a>/gs, "")
    .replace(/<div class="where">/g, " ")
    .replace(/(title="enum serde_json::[^"]*">)/g, "$1serde_json::")
    .replace(/<[^>]*>/g, "")
    .replace(/&(#?\w+);/g, (_, name) => ESCAPES[/** @type {keyof ESCAPES} */ (name)])
    .replace(/\s+/g, " ")
    .replace(/\( /g, "(")
    .replace(/, \)/g, ")");
}
