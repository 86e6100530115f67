// Whether the player lets the world record how they play. The browser remembers the choice.
import { load, store } from "../identity/storage.js";

const STORAGE_KEY = "throng.telemetry";

/** Holds the choice for this visit where storage is blocked. */
let chosen: boolean | undefined;

export function allowsTelemetry(): boolean {
  const kept = chosen ?? load<{ allowed: unknown }>("localStorage", STORAGE_KEY)?.allowed;
  if (typeof kept === "boolean") return kept;
  const browser = globalThis.navigator as { globalPrivacyControl?: boolean } | undefined;
  return browser?.globalPrivacyControl !== true;
}

export function chooseTelemetry(allowed: boolean): void {
  chosen = allowed;
  store("localStorage", STORAGE_KEY, { allowed });
}
