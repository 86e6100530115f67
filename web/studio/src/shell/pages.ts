// The Studio's pages. Each is loaded when it is first opened.
import type { ComponentType } from "preact";
import type { IconName } from "../widgets/icons.js";

export interface PageEntry {
  /** As in the address, and that of its icon. */
  name: IconName;
  title: string;
  /** What follows `g` to go there. */
  key: string;
  load(): Promise<{ default: ComponentType }>;
}

export const PAGES: PageEntry[] = [
  { name: "map", title: "Live map", key: "m", load: () => import("../live/page.js") },
  { name: "logs", title: "Logs", key: "l", load: () => import("../logs/page.js") },
  { name: "terrain", title: "Terrain", key: "t", load: () => import("../terrain/page.js") },
  { name: "items", title: "Item forge", key: "i", load: () => import("../forge/page.js") },
  { name: "quests", title: "Quests", key: "q", load: () => import("../quests/page.js") },
  { name: "heat", title: "Heat maps", key: "h", load: () => import("../heat/page.js") },
  { name: "profiler", title: "Profiler", key: "p", load: () => import("../profiler/page.js") },
  { name: "replays", title: "Replays", key: "r", load: () => import("../replays/page.js") },
];
