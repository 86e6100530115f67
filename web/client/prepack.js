// Readies this folder for `npm pack`: no stale build, and the repository's licence texts.
import { copyFileSync, rmSync } from "node:fs";

const here = (path) => new URL(path, import.meta.url);

rmSync(here("dist"), { recursive: true, force: true });
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"])
  copyFileSync(here(`../../${name}`), here(name));
