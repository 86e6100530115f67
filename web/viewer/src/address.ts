// What the page's address asks for.
import type { Transport } from "@throng/client";
import { QUALITY_NAMES, type QualityName } from "./quality.js";

export interface Address {
  serverUrl: string;
  name: string | undefined;
  transport: Transport | undefined;
  draw: "on" | "off" | "sharp";
  quality: QualityName | undefined;
}

export function readAddress(url: URL): Address {
  return {
    serverUrl: new URL(".", url).href,
    name: url.searchParams.get("name")?.trim() || undefined,
    transport: choice(url, "transport", ["webtransport", "websocket"]),
    draw: choice(url, "draw", ["on", "off", "sharp"]) ?? "on",
    quality: choice(url, "quality", QUALITY_NAMES),
  };
}

function choice<T extends string>(url: URL, key: string, choices: readonly T[]): T | undefined {
  const given = url.searchParams.get(key);
  const chosen = choices.find((each) => each === given?.toLowerCase());
  if (given !== null && !chosen) {
    console.warn(`Ignoring ?${key}=${given}: the choices are ${choices.join(", ")}.`);
  }
  return chosen;
}
