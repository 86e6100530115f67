// The items' icons.
import { dot, fill, icon, line } from "./svg.mjs";

/** A packet of seeds, on which its crop is drawn. */
const packet = () => [fill("#f3ead2", "M6 4h20v25H6Z"), fill("#c08f55", "M6 3h20v5H6Z")];

export const ICONS = {
  axe: icon(
    line("#c08f55", 3.5, "M8 28 20 5"),
    fill("#9da7bd", "M14 6 22 9 29 8Q30 16 24 21L19 14 12 11Z"),
    line("#e0bb5e", 1.6, "M16 7 19 14M20 8 15 12"),
  ),
  beam: icon(
    fill("#c08f55", "M11 19 30 6v9L11 29Z"),
    fill("#dcb277", "M2 17 22 4l8 2-19 13Z"),
    fill("#ecd09c", "M2 17 11 19v10l-9-2Z"),
    line("#c08f55", 1.2, "M5 21l3 .7v3.5l-3-.7Z"),
  ),
  berries: icon(
    fill("#5c9c45", "M16 13Q14 3 26 3 26 12 16 13Z"),
    dot("#c22c50", 10, 17, 6),
    dot("#d8365b", 22, 18, 6),
    dot("#ea5273", 15, 24, 6),
    dot("#ffd3dc", 13, 22, 1.3),
    dot("#ffd3dc", 23, 15.5, 1.2),
  ),
  blade: icon(
    fill("#dfe5ee", "M9 20Q17 7 29 3 26 16 13 24Z"),
    fill("#9da7bd", "M11 22 29 3Q26 16 13 24Z"),
    line("#77819a", 3, "M10 23 5 28"),
  ),
  bread: icon(
    fill("#c4833a", "M2 20Q2 8 16 8t14 12q0 6-14 6T2 20Z"),
    fill("#e0a653", "M3 17Q5 8 16 8t13 9q-13 7-26 0Z"),
    line("#f8e6bb", 2, "M11 12l-2 4M17 11l-2 6M23 12l-2 5"),
  ),
  brick: icon(
    fill("#b5573a", "M2 14 12 19 30 12v8L12 28 2 22Z"),
    fill("#d9795a", "M2 14 20 7 30 12 12 19Z"),
    fill("#8f402a", "M2 14 12 19v9L2 22Z"),
    line("#8f402a", 2, "M11 14l10-3.5"),
  ),
  campfire: icon(
    line("#8a5f3c", 3.5, "M5 28 27 23M27 28 5 23"),
    fill("#ff8a2b", "M16 2Q26 12 24 18T16 24 8 17Q8 13 11 10L13 13Q16 8 16 2Z"),
    fill("#ffe07a", "M17 13Q23 23 16 24 10 22 17 13Z"),
  ),
  carrot: icon(
    line("#5c9c45", 3, "M21 11l1-8M21 11l8-1M21 11l6-6"),
    fill("#ee8434", "M3 29Q8 16 15 9q4-2 7 1t1 7Q15 25 3 29Z"),
    line("#c4621f", 1.3, "M12 15l3 3M16 22l-2-2M8 22l2 2"),
  ),
  carrot_seed: icon(
    ...packet(),
    line("#5c9c45", 2, "M16 15l-3-4M16 15l3-4"),
    fill("#ee8434", "M12 16q4-3 8 0l-4 11Z"),
  ),
  cart: icon(
    line("#8a5f3c", 2.4, "M20 18 30 12M21 19v8"),
    fill("#c08f55", "M2 8h22l-2 12H4Z"),
    line("#8a5f3c", 1.2, "M3 13h20"),
    dot("#ecd09c", 11, 22, 7),
    dot("#6b4a32", 11, 22, 5),
    line("#ecd09c", 1.4, "M11 17v10M6 22h10"),
  ),
  clay: icon(
    fill("#b5744e", "M3 24Q3 15 9 14 11 6 19 7t7 8q4 3 3 9-12 7-26 0Z"),
    fill("#d89a70", "M9 14Q11 6 19 7t7 8q-8 5-17-1Z"),
    line("#8f5637", 1.4, "M8 21q4 2 8 1M20 22l4-1"),
  ),
  cloth: icon(
    fill("#e9dfc6", "M5 7Q16 10 27 6V25l-4-2-3 4-4-3-5 3-2-3-4 2Z"),
    line("#5f8fb8", 1.6, "M6 13q10 3 20-1M6 17q10 3 20-1"),
  ),
  coin: icon(
    dot("#c9962e", 16, 17, 12),
    dot("#ffd75e", 16, 15, 12),
    line("#c9962e", 1.6, "M16 6a9 9 0 1 0 .01 0"),
    fill("#e2a03c", "M16 8q6 7 4 10a4.3 4.3 0 0 1-8 0q-2-3 4-10Z"),
  ),
  cord: icon(
    line("#e0bb5e", 2.6, "M15 6a10 7 0 1 0 .1 0M15 11a10 7 0 1 0 .1 0M24 21q4 3 3 8"),
    line("#8a5f3c", 4, "M15 18v8"),
  ),
  fence: icon(
    line("#c08f55", 3, "M2 14h28M2 23h28"),
    fill("#f3ead2", "M4 28V8l3-4 3 4v20ZM13 28V8l3-4 3 4v20ZM22 28V8l3-4 3 4v20Z"),
  ),
  fibre: icon(
    line("#a5c96a", 2, "M11 29Q18 17 7 6M16 29V5M21 29Q14 17 25 6"),
    line("#e0bb5e", 3, "M12.5 21h7"),
    dot("#7fa9f5", 7, 6, 2.6),
    dot("#7fa9f5", 16, 4.5, 2.6),
    dot("#7fa9f5", 25, 6, 2.6),
  ),
  flint: icon(
    fill("#77819a", "M17 3 26 16 22 28 9 27 6 17Z"),
    fill("#9da7bd", "M17 3 15 18 9 27 6 17Z"),
    fill("#5b637a", "M15 18 26 16 22 28 9 27Z"),
  ),
  forge: icon(
    fill("#9da7bd", "M1 13h28v5l-7 2v3l4 5H9l4-5v-3Q4 19 1 13Z"),
    fill("#dfe5ee", "M1 13h28v2H2Z"),
    line("#ff8a2b", 3, "M12 11h10"),
    line("#ffe07a", 1.6, "M11 6 9 4M17 6V2M23 6l2-2"),
  ),
  gem: icon(
    fill("#3fb8d8", "M9 5h14l7 8-14 16L2 13Z"),
    fill("#a8ecf7", "M9 5h14l-2 8H11Z"),
    fill("#74d6ec", "M9 5l2 8H2ZM11 13h10l-5 16Z"),
    fill("#2a8db3", "M21 13h9L16 29Z"),
  ),
  hammer: icon(
    line("#c08f55", 3.5, "M6 27 20 11"),
    fill("#9da7bd", "M11 8 17 2 30 14 24 20Z"),
    fill("#dfe5ee", "M11 8 17 2l3 3-6 6Z"),
  ),
  hoe: icon(
    line("#c08f55", 3, "M4 28 23 6"),
    fill("#9da7bd", "M19 4 24 3 31 14 24 19 22 10Z"),
    line("#dfe5ee", 1.5, "M30 14.5 24.5 18.5"),
  ),
  ingot: icon(
    fill("#9da7bd", "M5 14 12 17 27 11l3 8-19 8-9-5Z"),
    fill("#dfe5ee", "M5 14 20 8l7 3-15 6Z"),
    fill("#77819a", "M5 14 12 17l-1 10-9-5Z"),
  ),
  key: icon(line("#ffffff", 3.5, "M10 4a6 6 0 1 0 .01 0M14.5 14.5 27 27M21 21l-4 4M26 26l-3 3")),
  kiln: icon(
    fill("#b5573a", "M12 2h8v8h-8Z"),
    fill("#d89a70", "M3 28Q3 8 16 8t13 20Z"),
    fill("#4a3526", "M10 28v-6a6 6 0 0 1 12 0v6Z"),
    fill("#ff8a2b", "M12 28q-1-5 4-9 5 4 4 9Z"),
    dot("#ffe07a", 16, 26, 2),
  ),
  lamp: icon(
    line("#9da7bd", 1.6, "M16 2a2.5 2.5 0 1 0 .01 0"),
    fill("#ffe07a", "M8 12h16l-3 14H11Z"),
    fill("#ff8a2b", "M16 15q5 8 0 9-5-1 0-9Z"),
    fill("#77819a", "M5 13 16 6l11 7ZM9 25h14v4H9Z"),
  ),
  log: icon(
    line("#8a5f3c", 13, "M10 21 23 11"),
    line("#6b4a32", 1.2, "M16 12 23 7M19 20 26 14"),
    dot("#ecd09c", 10, 21, 6.5),
    dot("#c08f55", 10, 21, 3.6),
    dot("#ecd09c", 10, 21, 2.2),
  ),
  loom: icon(
    line("#f3ead2", 1.2, "M10 6v12M14 6v12M18 6v12M22 6v12"),
    fill("#5f8fb8", "M8 15h16v10H8Z"),
    line("#f3ead2", 1.6, "M9 20h14"),
    line("#c08f55", 3, "M5 3v26M27 3v26M3 6h26M3 25h26"),
  ),
  mushroom: icon(
    fill("#f3ead2", "M13 16h6l2 11q-5 3-10 0Z"),
    fill("#c4653a", "M3 17Q4 4 16 4T29 17Q16 21 3 17Z"),
    dot("#f3ead2", 11, 11, 2),
    dot("#f3ead2", 19, 9, 1.5),
    dot("#f3ead2", 23, 14, 1.6),
  ),
  nails: icon(
    line("#9da7bd", 2.2, "M7 8 11 27M26 9 20 28"),
    line("#dfe5ee", 2.2, "M16 5v21"),
    line("#c3cad8", 2.8, "M4 8.6 10 7.4M13 5h6M23 8l6 2"),
  ),
  ore: icon(
    fill("#77819a", "M3 21 8 8 20 4 29 14 27 26 12 28Z"),
    fill("#5b637a", "M16 16 29 14 27 26 12 28Z"),
    fill("#e07a3c", "M8 13 13 9 16 13 11 18ZM19 18 25 17 23 24 18 23Z"),
    fill("#f5a562", "M19 8 23 10 21 13 18 12ZM8 21l4 1-1 3Z"),
  ),
  paint: icon(
    line("#c08f55", 3, "M19 14 27 3"),
    fill("#9da7bd", "M5 13h20l-2 16H7Z"),
    fill(
      "#3fa0d8",
      "M5 13a10 3.5 0 0 1 20 0v3q-3 1-4 1v3a2 2 0 0 1-4 0v-2h-4v5a2 2 0 0 1-4 0v-6l-4-1Z",
    ),
    line("#8fd0f5", 1.5, "M10 13q4 1.5 9 0"),
  ),
  pelt: icon(
    fill("#9a9ca3", "M13 2h6l2 5 7-2-1 6-4 2v7l5 3-1 5-7-3-4 6-4-6-7 3-1-5 5-3v-7l-4-2-1-6 7 2Z"),
    fill("#63656e", "M16 4l3 7-1 9-2 8-2-8-1-9Z"),
  ),
  pick: icon(
    line("#c08f55", 3.5, "M7 27 21 8"),
    fill("#9da7bd", "M6 6Q17 1 24 8T28 25Q24 15 19 12 14 7 6 6Z"),
    line("#e0bb5e", 1.6, "M19 6 22 13M23 9 17 10"),
  ),
  pie: icon(
    fill("#8b93a0", "M3 18h26l-4 9H7Z"),
    fill("#e0a653", "M3 18Q5 7 16 7t13 11Z"),
    line("#c4833a", 3.5, "M3 18h26"),
    line("#a8324e", 1.6, "M11 11l-1 3M16 10v4M21 11l1 3"),
  ),
  plank: icon(
    fill("#ecd09c", "M2 20 23 5 30 11 9 26Z"),
    fill("#c08f55", "M2 20 9 26 30 11v3L9 29 2 23Z"),
    line("#c08f55", 1, "M8 20 18 13M15 19 25 11"),
  ),
  relic: icon(
    line("#c9962e", 2, "M9 7H4q0 8 7 8M23 7h5q0 8-7 8"),
    fill("#ffd75e", "M8 4h16q1 13-6 15v5l5 4H9l5-4v-5Q7 17 8 4Z"),
    fill("#e2a03c", "M20 4h4q1 13-6 15v5l5 4h-7V19q5-4 4-15Z"),
    dot("#2fb5a0", 15, 10.5, 2.6),
  ),
  roast: icon(
    line("#e8e4da", 1.4, "M10 8q-2-2 0-5M16 7q-2-2 0-4"),
    line("#f3ead2", 3, "M21 16l6-6"),
    dot("#f3ead2", 28, 9, 2.4),
    fill("#a85a28", "M4 24Q3 11 14 11t11 13Z"),
    line("#e0a653", 1.6, "M9 18l3-3M14 19l3-3"),
    fill("#dfe5ee", "M1 23h30l-4 5H5Z"),
  ),
  scrap: icon(
    fill("#b8623a", "M4 11 19 5 22 11 28 12 25 26 16 23 8 27Z"),
    fill("#8b93a0", "M4 11 19 5 16 15 6 19Z"),
    dot("#3c4048", 9, 13, 1.3),
    dot("#3c4048", 15, 10, 1.3),
    dot("#6d3519", 22, 20, 1.5),
  ),
  spade: icon(
    line("#c08f55", 3.5, "M13 19 25 7M22 4 28 10"),
    fill("#9da7bd", "M10 14 18 22 13 27Q8 30 3 29 2 24 5 19Z"),
    line("#e0bb5e", 1.6, "M13 16 16 19"),
  ),
  spear: icon(
    line("#c08f55", 3, "M3 29 21 11"),
    fill("#9da7bd", "M18 10 30 2 22 14 18 14Z"),
    line("#e0bb5e", 1.6, "M16 13l3 3M14 15l3 3"),
  ),
  stew: icon(
    line("#e8e4da", 1.4, "M11 10q-2-2 0-4t0-3M17 9q-2-2 0-4M22 10q-2-2 0-4t0-3"),
    fill("#8a5f3c", "M3 16h26q0 12-13 12T3 16Z"),
    fill("#e08a3c", "M3 16a13 4 0 0 0 26 0 13 4 0 0 0-26 0Z"),
    dot("#d8365b", 11, 16, 1.6),
    dot("#86b551", 17, 15, 1.5),
    dot("#f3ead2", 22, 16.5, 1.5),
  ),
  stick: icon(
    line("#8a5f3c", 3.5, "M6 27 15 16 26 5"),
    line("#8a5f3c", 2.2, "M15 16 24 17M19 12 17 6"),
    fill("#86b551", "M24 17q3-5 6-2-2 5-6 2"),
  ),
  stone: icon(
    fill("#9b9a95", "M4 22 8 10 19 6 28 14 27 25 13 27Z"),
    fill("#c9c4b6", "M8 10 19 6 28 14 16 16Z"),
    fill("#7c7b78", "M16 16 28 14 27 25 13 27Z"),
  ),
  strongbox: icon(
    fill("#c08f55", "M3 27V14q0-8 8-8h10q8 0 8 8v13Z"),
    line("#5b637a", 2.2, "M9 7v19M23 7v19M4 16h24"),
    fill("#ffe07a", "M13.5 13h5v7h-5Z"),
  ),
  tent: icon(
    fill("#f3ead2", "M16 6 30 28H2Z"),
    fill("#d9cba6", "M16 6 30 28H16Z"),
    fill("#4a3526", "M16 14 21 28H11Z"),
    line("#8a5f3c", 2, "M2 28 18 3M30 28 14 3"),
  ),
  thatch: icon(
    fill("#e0bb5e", "M12 4h8l9 24-5-2-4 3-4-3-4 3-4-3-5 2Z"),
    line("#b48c36", 1.2, "M14 14 11 24M18 14l3 10M16 14v9"),
    line("#8a5f3c", 2.6, "M10 11h12"),
  ),
  venison: icon(
    line("#f3ead2", 3.5, "M16 16 6 26"),
    dot("#f3ead2", 4.5, 25, 2.4),
    dot("#f3ead2", 7, 27.5, 2.4),
    fill("#b5473a", "M10 18Q11 4 21 3q9 1 8 10-2 8-15 9Z"),
    line("#e8917a", 1.6, "M16 13q1-5 6-6"),
  ),
  wheat: icon(
    line("#b48c36", 1.8, "M5 29 23 7"),
    line(
      "#f0c95c",
      3.6,
      "M12 20l-1-6M12 20l6 .5M16.5 14.5l-1-6M16.5 14.5l6 .5M21 9.5l-1-5M21 9.5l5.5 .5M23 7l3-3.5",
    ),
  ),
  wheat_seed: icon(
    ...packet(),
    line("#b48c36", 1.4, "M16 26V14"),
    line("#d9a22e", 2.6, "M16 21l-3-3M16 21l3-3M16 16l-3-3M16 16l3-3M16 13v-2"),
  ),
  workbench: icon(
    line("#8a5f3c", 3, "M7 16v11M25 16v11M7 23h18"),
    fill("#ecd09c", "M2 12h28v5H2Z"),
    fill("#9da7bd", "M20 6h8v3h-2v3h-4V9h-2Z"),
    fill("#c08f55", "M5 9h11v3H5Z"),
  ),
};
