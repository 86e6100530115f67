// The tables of maps and quests as CSV that is safe to open in a spreadsheet.
import type { Row } from "../api/telemetry.js";

type Cell = string | number | null;

const FIGURES = ["attempts", "finished", "seconds", "deaths", "stuck", "gave_up"] as const;
const PLACES = [1, 2, 3];

export function tableAsCsv(subject: string, rows: readonly Row[]): string {
  const placeTitles = PLACES.flatMap((n) =>
    ["x", "z", "count", "step"].map((of) => `place${n}_${of}`),
  );
  const cellsOf = (row: Row): Cell[] => [
    row.name,
    ...FIGURES.map((figure) => row[figure]),
    ...PLACES.flatMap((n) => {
      const place = row.places.at(n - 1);
      return place ? [...place.at, place.count, place.step] : [null, null, null, null];
    }),
  ];
  const lines = [[subject, ...FIGURES, ...placeTitles], ...rows.map(cellsOf)];
  return lines.map((cells) => `${cells.map(asField).join()}\r\n`).join("");
}

/** Text that a spreadsheet would run as a formula gets an apostrophe before it. */
export function asField(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const plain = /^(\s*[=+\-@]|[\t\r\n])/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(plain) ? `"${plain.replaceAll('"', '""')}"` : plain;
}
