// The player's choice of quality.
import { QUALITIES, QUALITY_NAMES, type QualityName, rememberQuality } from "../quality.js";
import type { View } from "../scene/view.js";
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
