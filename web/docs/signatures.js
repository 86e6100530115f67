// Lists what the SDK's entry points export, as the TypeScript compiler declares it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const SDK = fileURLToPath(new URL("../client", import.meta.url));

/**
 * Throws if an export names one of the SDK's types that is not exported: that could change unseen.
 * @returns {Map<string, string[]>} From each entry point to its declarations, in order of name.
 */
export function signatures() {
  /** @type {{ name: string, exports: Record<string, { types: string }> }} */
  const { name, exports } = JSON.parse(readFileSync(join(SDK, "package.json"), "utf8"));
  const program = declared();
  const checker = program.getTypeChecker();
  const entries = Object.entries(exports).map(([path, { types }]) => {
    const module = checker.getSymbolAtLocation(
      program.getSourceFile(join(SDK, types)) ?? fail(path),
    );
    const symbols = checker.getExportsOfModule(module ?? fail(path));
    symbols.sort((a, b) => (a.name < b.name ? -1 : 1));
    return { entry: name + path.slice(1), symbols };
  });
  const exported = new Set(entries.flatMap(({ symbols }) => symbols.flatMap(declarationsOf)));
  for (const declaration of exported) expectNothingHidden(declaration);
  return new Map(entries.map(({ entry, symbols }) => [entry, symbols.map(print)]));

  /** @param {ts.Symbol} symbol */
  function declarationsOf(symbol) {
    const isAlias = symbol.flags & ts.SymbolFlags.Alias;
    return (isAlias ? checker.getAliasedSymbol(symbol) : symbol).declarations ?? [];
  }

  /** @param {ts.Node} node */
  function expectNothingHidden(node) {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    for (const it of symbol ? declarationsOf(symbol) : []) {
      const isOurs = ts.isSourceFile(it.parent) && !program.isSourceFileDefaultLibrary(it.parent);
      if (isOurs && !exported.has(it)) throw new Error(`\`${node.getText()}\` is not exported`);
    }
    node.forEachChild(expectNothingHidden);
  }

  /** @param {ts.Symbol} symbol */
  function print(symbol) {
    const text = declarationsOf(symbol).map((it) => it.getText());
    const bare = text.join("\n").replace(/^(export )?(declare )?/gm, "");
    const isRenamed = !new RegExp(`^(\\w+ )?${symbol.name}\\b`).test(bare);
    return isRenamed ? `${symbol.name} = ${bare}` : bare;
  }
}

/** A program of the SDK's `.d.ts` files, made in memory and with no comments. */
function declared() {
  const { config } = ts.readConfigFile(join(SDK, "tsconfig.json"), ts.sys.readFile);
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, SDK);
  const only = { emitDeclarationOnly: true, declarationMap: false, removeComments: true };
  /** @type {Map<string, string>} */
  const files = new Map();
  const source = ts.createProgram(fileNames, { ...options, ...only, noCheck: true });
  source.emit(undefined, (path, text) => files.set(path, text));
  return ts.createProgram([...files.keys()], options, {
    ...ts.createCompilerHost(options),
    directoryExists: undefined,
    fileExists: (path) => files.has(path) || ts.sys.fileExists(path),
    getSourceFile: (path, how) =>
      ts.createSourceFile(path, files.get(path) ?? readFileSync(path, "utf8"), how, true),
  });
}

/**
 * @param {string} path
 * @returns {never}
 */
function fail(path) {
  throw new Error(`the entry point "${path}" has no types`);
}
