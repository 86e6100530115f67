// Loads the world's client module, replaces it when it changes, and reports its errors.
import type { Client } from "@throng/client";
import type { ClientModule } from "@throng/client/viewer";
import type { Connection } from "../connection.js";
import { showFault } from "../hud/faults.js";
import type { Camera } from "../scene/camera.js";
import { Run, type Services } from "./run.js";

/** A file of the module in a stack trace, with its line. */
const PLACE = /\/client\/@[^/]+\/([^\s:)]+:\d+)/;

export class ModuleLoader {
  private wanted: { client: Client; version: string | undefined } | undefined;
  private run: Run | undefined;

  constructor(
    connection: Connection,
    private readonly services: Services,
  ) {
    connection.eachWorld((client) => void this.load(client));
    // Timers and promises of the module's own throw past the viewer.
    addEventListener("error", ({ error, message, filename, lineno }) => {
      const place = `${filename}:${lineno}`;
      if (PLACE.test(place)) this.report(error ?? message, place);
    });
    addEventListener("unhandledrejection", ({ reason }) => {
      if (reason instanceof Error && PLACE.test(reason.stack ?? "")) this.report(reason);
    });
  }

  frame(camera: Camera | undefined, elapsedS: number): void {
    this.run?.frame(camera, elapsedS);
  }

  private async load(client: Client): Promise<void> {
    const version = client.world?.viewer.module;
    if (client === this.wanted?.client && version === this.wanted.version) return;
    const wanted = (this.wanted = { client, version });
    if (version === undefined || client !== this.run?.client) this.stop();
    if (version === undefined) return;

    // The version is in the folder's name so that the module's own imports are fetched anew too.
    const folder = new URL(`${client.url}/client/@${encodeURIComponent(version)}/`);
    const address = new URL("main.js", folder).href;
    try {
      const { default: main }: { default?: unknown } = await import(/* @vite-ignore */ address);
      if (this.wanted !== wanted) return;
      if (typeof main !== "function") return this.report("its default export is not a function");
      this.stop();
      this.run = new Run(client, folder, this.services, (error) => this.report(error));
      await this.run.start(main as ClientModule);
    } catch (error) {
      if (this.wanted !== wanted) return;
      this.report(error);
      if (error instanceof SyntaxError) locateSyntaxError(address);
    }
  }

  private stop(): void {
    this.run?.stop();
    this.run = undefined;
    showFault("module", undefined);
  }

  private report(error: unknown, place = error instanceof Error ? error.stack : ""): void {
    const fault = `client/${PLACE.exec(place ?? "")?.[1] ?? "main.js"}: ${String(error)}`;
    console.error(error);
    showFault("module", fault);
  }
}

/** A failed import does not say where the error is. A script element's `error` event does. */
function locateSyntaxError(address: string): void {
  const script = Object.assign(document.createElement("script"), { type: "module", src: address });
  script.onload = script.onerror = () => script.remove();
  document.head.append(script);
}
