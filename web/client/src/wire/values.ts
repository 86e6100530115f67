// The values of a component, an action or an event, and the bits that each takes.
import type { EntityId, Fields, Value, Vec3 } from "../api.js";
import type { Field, FieldKind, Declaration } from "../declarations.js";
import { BitReader, BitWriter, fromUtf8, Malformed, toUtf8 } from "./bits.js";
import { allows, describe, lastCode, nearestCode } from "./kind.js";
import { readPosition, writePosition } from "./position.js";

export interface Stamped {
  fields: Fields;
  /** The low bits of how many of its player's actions the fields reflect. */
  stamp: number | undefined;
}

/** Throws an error that names the field which the shape does not allow. */
export function encodeFields(shape: Declaration, fields: Fields): Uint8Array {
  const extra = Object.keys(fields).find((key) => shape.fields.every(({ name }) => name !== key));
  if (extra !== undefined) throw new Error(`\`${shape.name}\` has no field \`${extra}\``);
  const missing = shape.fields.find(({ name }) => !Object.hasOwn(fields, name));
  if (missing) throw new Error(`\`${shape.name}.${missing.name}\` is missing`);
  const wrong = shape.fields.find((field) => !allows(field, fields[field.name]));
  if (wrong) throw new Error(`\`${shape.name}.${wrong.name}\` must be ${describe(wrong)}`);
  const writer = new BitWriter();
  write({ type: "record", fields: shape.fields }, fields, writer);
  return writer.toBytes();
}

export function decodeFields(shape: Declaration, bytes: Uint8Array): Fields {
  const { fields, stamp } = decodeStamped(shape, bytes);
  return stamp === undefined ? fields : tooLong();
}

/** Two more bytes may follow a component that actions are paid from. */
export function decodeStamped(shape: Declaration, bytes: Uint8Array): Stamped {
  const reader = new BitReader(bytes);
  const fields = readRecord(shape.fields, reader);
  if (reader.isFinished()) return { fields, stamp: undefined };
  const rest = reader.rest();
  return rest.length === 2 ? { fields, stamp: rest[0] | (rest[1] << 8) } : tooLong();
}

/** Compares two decoded values of one kind. */
export function isSameValue(a: Value | undefined, b: Value | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  const partsOf = (value: object): Value[] =>
    value instanceof Map ? [...value] : Object.values(value);
  const [ours, theirs] = [partsOf(a), partsOf(b)];
  return ours.length === theirs.length && ours.every((part, at) => isSameValue(part, theirs[at]));
}

/** Takes only a value that the kind allows. */
function write(kind: FieldKind, value: Value, writer: BitWriter): void {
  const put = (code: number) => writer.put(code, widthOf(lastCode(kind)));
  switch (kind.type) {
    case "bool":
      return put(Number(value));
    case "int":
      return put((value as number) - kind.min);
    case "number":
      return put(nearestCode(kind, value as number));
    case "enum":
      return put(kind.options.indexOf(value as string));
    case "text":
      return writer.putBytes(toUtf8(value as string));
    case "entity":
      return writer.putVarint((value as EntityId | null) ?? 0);
    case "vector": {
      const { x, y, z } = value as Vec3;
      return [x, y, z].forEach((part) => put(nearestCode(kind, part)));
    }
    case "position":
      return writePosition(value as Vec3, writer);
    case "list": {
      const items = value as readonly Value[];
      put(items.length);
      return items.forEach((item) => write(kind.of, item, writer));
    }
    case "map": {
      const pairs = value as ReadonlyMap<Value, Value>;
      put(pairs.size);
      return pairs.forEach((item, key) => {
        write(kind.key, key, writer);
        write(kind.value, item, writer);
      });
    }
    case "record":
      return kind.fields.forEach((field) => write(field, (value as Fields)[field.name], writer));
  }
}

function read(kind: FieldKind, reader: BitReader): Value {
  switch (kind.type) {
    case "bool":
      return reader.flag();
    case "int":
      return kind.min + readCode(kind, reader);
    case "number":
      return readReal(kind, reader);
    case "enum":
      return kind.options[readCode(kind, reader)];
    case "text": {
      const bytes = reader.bytes();
      const text = fromUtf8(bytes);
      return bytes.length <= kind.maxBytes ? text : outOfRange();
    }
    case "entity":
      return reader.bigVarint() || null;
    case "vector":
      return { x: readReal(kind, reader), y: readReal(kind, reader), z: readReal(kind, reader) };
    case "position": {
      const position = readPosition(reader);
      return allows(kind, position) ? position : outOfRange();
    }
    case "list":
      return Array.from({ length: readCode(kind, reader) }, () => read(kind.of, reader));
    case "map": {
      const readPair = () => [read(kind.key, reader), read(kind.value, reader)] as const;
      return new Map(Array.from({ length: readCode(kind, reader) }, readPair));
    }
    case "record":
      return readRecord(kind.fields, reader);
  }
}

function readRecord(fields: readonly Field[], reader: BitReader): Fields {
  return Object.fromEntries(fields.map((field) => [field.name, read(field, reader)]));
}

function readReal(kind: Extract<FieldKind, { step: number }>, reader: BitReader): number {
  return Math.min(kind.min + readCode(kind, reader) * kind.step, kind.max);
}

function readCode(kind: FieldKind, reader: BitReader): number {
  const last = lastCode(kind);
  const code = reader.get(widthOf(last));
  return code <= last ? code : outOfRange();
}

function widthOf(code: number): number {
  return code < 2 ** 32 ? 32 - Math.clz32(code) : 64 - Math.clz32(code / 2 ** 32);
}

function outOfRange(): never {
  throw new Malformed("a field is out of its range");
}

function tooLong(): never {
  throw new Malformed("a value is too long");
}
