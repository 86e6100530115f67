// Says that an asset cannot be used: briefly to the player, and lastingly in the console.
import { notify } from "../hud/notice.js";

export function reportAssetFault(kind: "model" | "image" | "sound", path: string, reason: string) {
  const message = `The ${kind} ${path} cannot be loaded: ${reason}`;
  console.error(message);
  notify(message);
}
