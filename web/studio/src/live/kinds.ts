// Reads and makes fields' values, in the form in which they are saved.
import type { Kind, Value } from "../api/values.js";

/** What `{ entity: … }`, `{ vector: … }`, `{ map: … }` or `{ record: … }` holds. */
export function inside<T>(value: Value | undefined, wrapper: string): T | undefined {
  const isWrapped = typeof value === "object" && value !== null && !Array.isArray(value);
  return isWrapped ? (value[wrapper] as T | undefined) : undefined;
}

/** A value that the kind allows, for a new element. */
export function blankOf(kind: Kind): Value {
  const nearZero = "min" in kind ? Math.min(Math.max(0, kind.min), kind.max) : 0;
  switch (kind.type) {
    case "bool":
      return false;
    case "int":
    case "number":
      return nearZero;
    case "vector":
    case "position":
      return { vector: [nearZero, nearZero, nearZero] };
    case "entity":
      return { entity: null };
    case "enum":
      return kind.options[0];
    case "text":
      return "";
    case "list":
      return [];
    case "map":
      return { map: [] };
    case "record":
      return { record: Object.fromEntries(kind.fields.map((one) => [one.name, blankOf(one)])) };
  }
}

export function printValue(value: Value): string {
  if (typeof value === "number") return String(tidy(value));
  if (value === null || value === "") return "–";
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${value.map(printValue).join(", ")}]`;
  const vector = inside<number[]>(value, "vector");
  if (vector) return vector.map(printValue).join(", ");
  if ("entity" in value) return printValue(value.entity);
  const pairs =
    inside<Value[][]>(value, "map") ?? Object.entries(inside<object>(value, "record") ?? value);
  return `{${pairs.map((pair) => pair.map(printValue).join(": ")).join(", ")}}`;
}

/** Without the noise that a 32-bit number gains as a 64-bit one. */
export function tidy(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(7));
}
