// The items' icons, as SVG in a square of 32.

const fill = (colour, path) => `<path d="${path}" fill="${colour}"/>`;
const line = (colour, width, path) =>
  `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}"/>`;
const dot = (colour, x, y, radius) =>
  `<circle cx="${x}" cy="${y}" r="${radius}" fill="${colour}"/>`;

function icon(...shapes) {
  const frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"';
  const corners = 'stroke-linecap="round" stroke-linejoin="round"';
  return `<svg ${frame} ${corners}>\n  ${shapes.join("\n  ")}\n</svg>\n`;
}

export const ICONS = {
  axe: icon(
    line("#c08f55", 3.5, "M8 28 20 5"),
    fill("#9da7bd", "M14 6 22 9 29 8Q30 16 24 21L19 14 12 11Z"),
    line("#e0bb5e", 1.6, "M16 7 19 14M20 8 15 12"),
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
  campfire: icon(
    line("#8a5f3c", 3.5, "M5 28 27 23M27 28 5 23"),
    fill("#ff8a2b", "M16 2Q26 12 24 18T16 24 8 17Q8 13 11 10L13 13Q16 8 16 2Z"),
    fill("#ffe07a", "M17 13Q23 23 16 24 10 22 17 13Z"),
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
  key: icon(line("#ffffff", 3.5, "M10 4a6 6 0 1 0 .01 0M14.5 14.5 27 27M21 21l-4 4M26 26l-3 3")),
  log: icon(
    line("#8a5f3c", 13, "M10 21 23 11"),
    line("#6b4a32", 1.2, "M16 12 23 7M19 20 26 14"),
    dot("#ecd09c", 10, 21, 6.5),
    dot("#c08f55", 10, 21, 3.6),
    dot("#ecd09c", 10, 21, 2.2),
  ),
  mushroom: icon(
    fill("#f3ead2", "M13 16h6l2 11q-5 3-10 0Z"),
    fill("#c4653a", "M3 17Q4 4 16 4T29 17Q16 21 3 17Z"),
    dot("#f3ead2", 11, 11, 2),
    dot("#f3ead2", 19, 9, 1.5),
    dot("#f3ead2", 23, 14, 1.6),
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
  scrap: icon(
    fill("#b8623a", "M4 11 19 5 22 11 28 12 25 26 16 23 8 27Z"),
    fill("#8b93a0", "M4 11 19 5 16 15 6 19Z"),
    dot("#3c4048", 9, 13, 1.3),
    dot("#3c4048", 15, 10, 1.3),
    dot("#6d3519", 22, 20, 1.5),
  ),
  shelter: icon(
    fill("#c08f55", "M6 16 16 7 26 16v13H6Z"),
    line("#e0bb5e", 4, "M3 17 16 5 29 17"),
    fill("#6b4a32", "M10 19h6v10h-6Z"),
    fill("#ffe07a", "M19 19h4v4h-4Z"),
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
  workbench: icon(
    line("#8a5f3c", 3, "M7 16v11M25 16v11M7 23h18"),
    fill("#ecd09c", "M2 12h28v5H2Z"),
    fill("#9da7bd", "M20 6h8v3h-2v3h-4V9h-2Z"),
    fill("#c08f55", "M5 9h11v3H5Z"),
  ),
};
