// What a client volunteers to the server: how well it runs, and moments that a player reports.
import type { Options } from "../api.js";
import { fromUtf8 } from "../wire/bits.js";
import type { Feedback } from "../wire/control.js";
import type { Listeners } from "./listeners.js";

const MAX_NOTE_BYTES = 500;
const PATIENCE_MS = 20_000;

export function allowsTelemetry({ telemetry }: Options): boolean {
  const browser = globalThis.navigator as { globalPrivacyControl?: boolean } | undefined;
  return telemetry ?? browser?.globalPrivacyControl !== true;
}

export function performanceOf(frameMs: number, stallMs: number): Feedback {
  const whole = (ms: number) => (Number.isFinite(ms) ? Math.max(Math.round(ms), 0) : 0);
  return { performance: { frame_ms: whole(frameMs), stall_ms: whole(stallMs) } };
}

/** An answer does not say which request it is to, so there is one at a time. */
export class Moments {
  private settle: ((answer: { name?: unknown; error?: unknown }) => void) | undefined;

  constructor(
    listeners: Listeners,
    private readonly send: (moment: Feedback) => boolean,
  ) {
    listeners.add("view", (name: string, answer: object | undefined) => {
      if (name === "report" && answer) this.settle?.(answer);
    });
    listeners.add("status", ({ state }: { state: string }) => {
      if (state !== "playing")
        this.settle?.({ error: "the connection was lost before the answer" });
    });
  }

  async report(note: string): Promise<string> {
    if (this.settle) throw new Error("another report is being saved");
    const bytes = new Uint8Array(MAX_NOTE_BYTES);
    const { written } = new TextEncoder().encodeInto(note, bytes);
    const moment = { note: fromUtf8(bytes.subarray(0, written)) };
    if (!this.send({ moment })) throw new Error("you are not in the world");
    return new Promise((resolve, reject) => {
      const giveUp = () => this.settle?.({ error: "the server did not answer" });
      const timer = setTimeout(giveUp, PATIENCE_MS);
      this.settle = ({ name, error }) => {
        clearTimeout(timer);
        this.settle = undefined;
        if (typeof name === "string") resolve(name);
        else reject(new Error(String(error)));
      };
    });
  }
}
