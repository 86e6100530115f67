// Kinds: what a field may hold, read from a schema's JSON and checked against a game's values.
import type { Vec3 } from "../api.js";
import type { Field, FieldKind, Declaration } from "../declarations.js";
import { MAX_U16, toUtf8 } from "./bits.js";
import * as json from "./json.js";
import { MAX_DISTANCE_M } from "./position.js";

const MAX_ID = 2n ** 64n - 1n;
/** How deep lists, maps and records may lie in each other. */
const MAX_NESTING = 4;

export function readShape(value: unknown): Declaration {
  const { name, fields } = json.object(value);
  return { name: json.text(name), fields: readFields(fields, 0) };
}

function readFields(value: unknown, depth: number): Field[] {
  const read = (field: json.JsonObject) => ({
    name: json.text(field.name),
    ...readKind(field, depth),
  });
  return json.list(value, json.object).map(read);
}

function readKind(value: unknown, depth: number): FieldKind {
  const kind = depth <= MAX_NESTING ? readUnchecked(json.object(value), depth + 1) : json.wrong();
  json.whole(lastCode(kind));
  return kind;
}

function readUnchecked(kind: json.JsonObject, innerDepth: number): FieldKind {
  const { type, min, max } = kind;
  const inner = (value: unknown) => readKind(value, innerDepth);
  const limit = (value: unknown) => json.whole(value, Number.MIN_SAFE_INTEGER);
  const count = (value: unknown) => json.whole(value, 0, MAX_U16);
  const range = () => ({ min: json.real(min), max: json.real(max), step: json.real(kind.step) });
  switch (type) {
    case "bool":
    case "entity":
    case "position":
      return { type };
    case "int":
      return { type, min: limit(min), max: limit(max) };
    case "number":
    case "vector":
      return { type, ...range() };
    case "enum":
      return { type, options: json.list(kind.options, json.text) };
    case "text":
      return { type, maxBytes: count(kind.max_bytes) };
    case "list":
      return { type, of: inner(kind.of), max: count(max) };
    case "map":
      return { type, key: inner(kind.key), value: inner(kind.value), max: count(max) };
    case "record":
      return { type, fields: readFields(kind.fields, innerDepth) };
    default:
      return json.wrong();
  }
}

/** The highest code of a number, of each part of a vector, or of a count. */
export function lastCode(kind: FieldKind): number {
  switch (kind.type) {
    case "bool":
      return 1;
    case "int":
      return kind.max - kind.min;
    case "number":
    case "vector":
      return nearestCode(kind, kind.max);
    case "enum":
      return kind.options.length - 1;
    case "list":
    case "map":
      return kind.max;
    default:
      return 0;
  }
}

export function nearestCode({ min, step }: { min: number; step: number }, value: number): number {
  return Math.floor((value - min) / step + 0.5);
}

export function allows(kind: FieldKind, value: unknown): boolean {
  switch (kind.type) {
    case "bool":
      return typeof value === "boolean";
    case "int":
      return Number.isInteger(value) && isWithin(value, kind.min, kind.max);
    case "number":
      return isWithin(value, kind.min, kind.max);
    case "enum":
      return typeof value === "string" && kind.options.includes(value);
    case "text":
      return typeof value === "string" && toUtf8(value).length <= kind.maxBytes;
    case "entity":
      return value === null || (typeof value === "bigint" && value > 0n && value <= MAX_ID);
    case "vector":
      return isVectorWithin(value, kind.min, kind.max);
    case "position":
      return isVectorWithin(value, -MAX_DISTANCE_M, MAX_DISTANCE_M);
    case "list":
      // Spreading turns the holes that `every` would skip into values.
      return (
        Array.isArray(value) &&
        value.length <= kind.max &&
        [...value].every((item) => allows(kind.of, item))
      );
    case "map": {
      const isSound = ([key, item]: unknown[]) =>
        key !== null && allows(kind.key, key) && allows(kind.value, item);
      return value instanceof Map && value.size <= kind.max && [...value].every(isSound);
    }
    case "record": {
      if (typeof value !== "object" || value === null) return false;
      const fits = (field: Field) => allows(field, Reflect.get(value, field.name));
      return Object.keys(value).length === kind.fields.length && kind.fields.every(fits);
    }
  }
}

function isWithin(value: unknown, min: number, max: number): boolean {
  return typeof value === "number" && min <= value && value <= max;
}

/** Other keys are let through, so that a pose or a renderer's vector can be given as it is. */
function isVectorWithin(value: unknown, min: number, max: number): boolean {
  const { x, y, z } = (value ?? {}) as Partial<Vec3>;
  return isWithin(x, min, max) && isWithin(y, min, max) && isWithin(z, min, max);
}

/** Finishes the sentence "it must be". */
export function describe(kind: FieldKind): string {
  switch (kind.type) {
    case "bool":
      return "true or false";
    case "int":
      return `a whole number from ${kind.min} to ${kind.max}`;
    case "number":
      return `a number from ${kind.min} to ${kind.max}`;
    case "enum":
      return `one of ${kind.options.join(", ")}`;
    case "text":
      return `text of at most ${kind.maxBytes} bytes`;
    case "entity":
      return "an entity or nothing";
    case "vector":
      return `a vector of numbers from ${kind.min} to ${kind.max}`;
    case "position":
      return "a vector of finite numbers within the world's limits";
    case "list":
      return `a list of at most ${kind.max}, each ${describe(kind.of)}`;
    case "map":
      return `a map of at most ${kind.max} pairs, from ${describe(kind.key)} to ${describe(kind.value)}`;
    case "record": {
      const fields = kind.fields.map((field) => `\`${field.name}\` (${describe(field)})`);
      return `a record of ${fields.join(", ")}`;
    }
  }
}
