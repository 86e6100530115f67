// A table that sorts by any column, and a list of amounts as bars.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count } from "./format.js";

const PAGE_ROWS = 100;

export interface Column<Row> {
  title: string;
  /** What it sorts by, and what is shown unless there is a `show`. */
  value(row: Row): string | number | null;
  show?(row: Row): ComponentChildren;
  isNumber?: boolean;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  /** Said in place of a table with no rows. */
  empty: string;
}

export function Table<Row>({ label, columns, rows, empty }: Props<Row>) {
  const [order, setOrder] = useState<{ title: string; sign: number }>();
  const [most, setMost] = useState(PAGE_ROWS);
  if (rows.length === 0) return <p class="muted">{empty}</p>;
  const by = columns.find(({ title }) => title === order?.title);
  const sorted =
    by && order ? [...rows].sort((a, b) => order.sign * compare(by.value(a), by.value(b))) : rows;
  const sortBy = ({ title, isNumber }: Column<Row>) =>
    setOrder({ title, sign: title === order?.title ? -order.sign : isNumber ? -1 : 1 });
  const direction = order?.sign === 1 ? "ascending" : "descending";

  return (
    <>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                class={column.isNumber ? "number" : ""}
                aria-sort={column === by ? direction : undefined}
              >
                <button type="button" onClick={() => sortBy(column)}>
                  {column.title}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sorted.slice(0, most).map((row) => (
            <tr>
              {columns.map(({ value, show, isNumber }) => (
                <td class={isNumber ? "number" : ""}>{show ? show(row) : plain(value(row))}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > most && (
        <button type="button" onClick={() => setMost(most * 4)}>
          Show more of {count(rows.length)}
        </button>
      )}
    </>
  );
}

/** A column of numbers. Null is shown as a dash. */
export function numbers<Row>(
  title: string,
  value: (row: Row) => number | null,
  format: (value: number) => string = count,
): Column<Row> {
  const show = (row: Row) => {
    const number = value(row);
    return number === null ? "–" : format(number);
  };
  return { title, value, show, isNumber: true };
}

export function Bars(props: {
  of: readonly (readonly [name: string, amount: number])[];
  format(amount: number): string;
  empty?: string;
}) {
  if (props.of.length === 0) return <p class="muted">{props.empty ?? "Nothing yet."}</p>;
  const most = Math.max(...props.of.map(([, amount]) => amount)) || 1;
  return (
    <ul class="bars">
      {props.of.map(([name, amount]) => (
        <li>
          <i style={{ width: `${(100 * amount) / most}%` }} />
          <span title={name}>{name}</span>
          <b>{props.format(amount)}</b>
        </li>
      ))}
    </ul>
  );
}

function plain(value: string | number | null): string {
  return typeof value === "number" ? count(value) : (value ?? "–");
}

function compare(a: string | number | null, b: string | number | null): number {
  if (typeof a === "string" && typeof b === "string") return a.localeCompare(b);
  return Number(a ?? -1) - Number(b ?? -1);
}
