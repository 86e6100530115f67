// The player's choices: of quality, and of telemetry.
import { QUALITIES, QUALITY_NAMES, type QualityName, rememberQuality } from "../quality.js";
import type { View } from "../scene/view.js";
import { allowsTelemetry, chooseTelemetry } from "../telemetry/consent.js";
import { notify } from "./notice.js";
import { find } from "./page.js";

export function offerQualities(view: View, first: QualityName): void {
  const list = find("quality", HTMLSelectElement);
  list.value = first;
  list.addEventListener("change", () => {
    const name = QUALITY_NAMES[list.selectedIndex];
    view.quality = QUALITIES[name];
    rememberQuality(name);
    // The keys go back to the avatar.
    list.blur();
  });
  find("drawing", HTMLElement).hidden = false;
}

export function offerTelemetry(): void {
  const box = find("telemetry", HTMLInputElement);
  box.checked = allowsTelemetry();
  box.addEventListener("change", () => {
    chooseTelemetry(box.checked);
    notify(`Play statistics are ${box.checked ? "on" : "off"} from the next time you join`);
  });
}
