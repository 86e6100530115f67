// The HUD's icons: a survivor's needs, the time of day, and buildings.
import { dot, fill, icon, line } from "./svg.mjs";

export const EMBLEMS = {
  health: icon(
    fill("#ea4a5f", "M16 29Q2 19 2 11a7 7 0 0 1 14-2 7 7 0 0 1 14 2q0 8-14 18Z"),
    line("#ffd3dc", 2, "M6 11q0-3 3-3"),
  ),
  stamina: icon(fill("#9bd655", "M20 2 5 18h9l-3 12 16-17h-9Z")),
  food: icon(
    fill("#ee8434", "M16 10Q28 5 28 17q-2 14-12 11Q6 31 4 17 4 5 16 10Z"),
    line("#8a5f3c", 2, "M16 11q0-4-2-7"),
    fill("#86b551", "M17 7q1-6 8-5-1 6-8 5Z"),
    line("#ffd9b0", 2, "M8 17q0-3 3-4"),
  ),
  reputation: icon(
    fill("#ffd75e", "M16 2l4.4 9.2 10 1.3-7.3 7L25 29.5l-9-5-9 5 1.9-10-7.3-7 10-1.3Z"),
    fill("#e2a03c", "M16 17l14.4-4.5-7.3 7L25 29.5l-9-5Z"),
  ),
  sun: icon(
    dot("#ffd75e", 16, 16, 7.5),
    line("#ffb83c", 2.4, "M16 2v3M16 27v3M2 16h3M27 16h3M6 6l2 2M24 24l2 2M6 26l2-2M24 8l2-2"),
  ),
  moon: icon(
    fill("#dfe5ee", "M14 3a13 13 0 1 0 15 16A11 11 0 0 1 14 3Z"),
    fill("#ffe07a", "M24 4l1 3 3 1-3 1-1 3-1-3-3-1 3-1Z"),
  ),
  bed: icon(
    fill("#6b4a32", "M3 21q13-8 26 0Z"),
    fill("#c08f55", "M2 20h28v8H2Z"),
    line("#8a5f3c", 1.2, "M3 24h26"),
    line("#86b551", 1.8, "M16 17v-6"),
    fill("#86b551", "M16 12Q7 13 7 5q9-1 9 7 0-9 9-8 0 8-9 8Z"),
  ),
  shack: icon(
    fill("#c08f55", "M5 13 27 8v20H5Z"),
    line("#e0bb5e", 4, "M3 13 29 7"),
    fill("#6b4a32", "M8 17h7v11H8Z"),
    fill("#ffe07a", "M18 16h6v5h-6Z"),
  ),
  cabin: icon(
    fill("#b9b2a0", "M22 3h4v9h-4Z"),
    fill("#ecd09c", "M4 15 16 6l12 9v14H4Z"),
    line("#c9623f", 4, "M2.5 16 16 5 29.5 16"),
    fill("#6b4a32", "M13 19h6v10h-6Z"),
    fill("#ffe07a", "M6 19h5v5H6ZM21 19h5v5h-5Z"),
    line("#8a5f3c", 1, "M6 19h5v5H6ZM21 19h5v5h-5Z"),
  ),
  well: icon(
    line("#c08f55", 2.2, "M8 10v11M24 10v11"),
    line("#f3ead2", 1.2, "M16 10v5"),
    fill("#5fb0e0", "M13 14h6l-1 4h-4Z"),
    fill("#c9623f", "M2 11 9 3h14l7 8Z"),
    fill("#b9b2a0", "M5 20h22v9H5Z"),
    line("#7c7b78", 1, "M5.5 24.5h21M12 20.5v4M20 20.5v4M16 24.5v4"),
  ),
  workshop: icon(
    fill("#b5573a", "M6 2h4v7H6Z"),
    fill("#f3ead2", "M3 14h26v15H3Z"),
    fill("#5f8fb8", "M1 15 5 6h22l4 9Z"),
    fill("#4a3526", "M6 19h10v10H6Z"),
    line("#8a5f3c", 2, "M22.5 20v7"),
    fill("#5b637a", "M19 18h7v4h-7Z"),
  ),
  warehouse: icon(
    fill("#c08f55", "M3 13 16 5l13 8v16H3Z"),
    line("#8b93a0", 3.5, "M2 13 16 4.5 30 13"),
    fill("#b5573a", "M9 16h14v13H9Z"),
    line("#f3ead2", 1.4, "M9 16h14v12.5H9ZM9 16l14 12.5M23 16 9 28.5"),
  ),
  market: icon(
    line("#8a5f3c", 2, "M5 12v16M27 12v16"),
    fill("#f3ead2", "M5 4h22l4 10H1Z"),
    fill("#d8365b", "M5 4h4.4L7 14H1ZM13.8 4h4.4l.8 10h-6ZM22.6 4H27l4 10h-6Z"),
    dot("#ee8434", 11, 21, 2.8),
    dot("#86b551", 16, 21, 2.8),
    dot("#ffd75e", 21, 21, 2.8),
    fill("#c08f55", "M3 22h26v7H3Z"),
  ),
  lookout: icon(
    line("#c08f55", 2, "M12 15 9 30M20 15l3 15M12 17l10 10M20 17 10 27M11 8v4M21 8v4"),
    dot("#ffe07a", 16, 10, 2),
    fill("#ecd09c", "M9 12h14v4H9Z"),
    fill("#c9623f", "M6 8 16 1l10 7Z"),
  ),
};
