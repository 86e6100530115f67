// Holds the codecs to the Rust client's.
import { expect, test } from "vitest";
import { BitReader, BitWriter } from "../../src/wire/bits.js";
import { type Ack, ackAfter, encodeInputPacket } from "../../src/wire/input.js";
import { PacketReader } from "../../src/wire/packet.js";
import { readSchema } from "../../src/wire/schema.js";
import { CONTROL, unwrap } from "../../src/wire/stream.js";
import { decodeFields, decodeStamped, encodeFields } from "../../src/wire/values.js";
import {
  errorOf,
  fieldsFrom,
  fromHex,
  inputFrom,
  motionNumbers,
  toHex,
  valueText,
  vectors,
} from "./read.js";

test("the bit reader reads what Rust wrote", () => {
  for (const { writes, bytes } of vectors.bits) {
    const reader = new BitReader(fromHex(bytes));
    const reads: Record<string, (bits: number) => unknown> = {
      unsigned: (bits) => reader.get(bits),
      signed: (bits) => reader.signed(bits),
      sized: () => reader.sized(),
      varint: () => String(reader.bigVarint()),
      bytes: () => toHex(reader.bytes()),
    };
    for (const [kind, value, bits] of writes) expect(reads[kind](bits)).toBe(value);
    expect(reader.isFinished()).toBe(true);
  }
});

test("the bit writer writes what Rust wrote", () => {
  for (const { writes, bytes } of vectors.bits) {
    const writer = new BitWriter();
    const putSigned = (value: number, bits: number) =>
      writer.put(value < 0 ? value + 2 ** bits : value, bits);
    for (const [kind, value, bits] of writes) {
      if (kind === "varint") writer.putVarint(BigInt(value));
      else if (kind === "bytes") writer.putBytes(fromHex(value));
      else if (kind === "sized") writer.putSized(value);
      else putSigned(value, bits);
    }
    expect(toHex(writer.toBytes())).toBe(bytes);
  }
});

test("acks agree across the wrap", () => {
  let ack: Ack | undefined;
  for (const vector of vectors.acks) {
    const after = ackAfter(ack, vector.sequence);
    expect(after ?? null).toEqual(vector.ack);
    ack = after ?? ack;
  }
});

test("input packets are the same bytes", () => {
  for (const { sequence, ack, lastTick, inputs, repeats, bytes } of vectors.inputPackets) {
    const packet = { sequence, ack: ack ?? undefined, lastTick, inputs: inputs.map(inputFrom) };
    expect(toHex(encodeInputPacket({ ...packet, repeats: repeats.map(fromHex) }))).toBe(bytes);
  }
});

test("state packets read the same, and damaged ones fail at the same place", () => {
  for (const vector of vectors.statePackets) {
    const parts: unknown[] = [];
    const error = errorOf(() => {
      const packet = new PacketReader(fromHex(vector.bytes), vector.tickRate);
      const { sequence, tick, anchorXM, anchorZM, own } = packet;
      const state = own?.state ? { ...own.state, vehicle: own.state.vehicle ?? null } : null;
      const ownJson = own ? { ...own, echo: own.echo ?? null, state } : null;
      parts.push([sequence, tick, [anchorXM, anchorZM], ownJson]);
      packet.readRecords({
        move: (slot, motion) => parts.push(["move", slot, motionNumbers(motion)]),
        enter: (slot, motion, { id, prefab, components }) => {
          const values = components.map(([component, value]) => [component, toHex(value)]);
          parts.push(["enter", slot, motionNumbers(motion), String(id), prefab, values]);
        },
        exit: (slot) => parts.push(["exit", slot]),
        event: (slot, id, value) => parts.push(["event", slot, id, toHex(value)]),
        component: (slot, id, value) =>
          parts.push(["component", slot, id, value ? toHex(value) : null]),
      });
    });
    expect({ parts, error }).toEqual({ parts: vector.parts, error: vector.error });
  }
});

test("values of every kind are the same bytes, and read or fail the same", () => {
  const { components } = readSchema(vectors.values.schema);
  for (const { component, given, encoded, received, decoded, stamped } of vectors.values.cases) {
    const shape = components[component].declared;
    expect(toHex(encodeFields(shape, fieldsFrom(given)))).toBe(encoded);
    // A damaged map can have a key twice, which a `Map` cannot.
    const asMaps = (json: Record<string, unknown>) => valueText(fieldsFrom(json));
    const decode = () => valueText(decodeFields(shape, fromHex(received)));
    expect(errorOf(decode) ?? decode()).toEqual(
      typeof decoded === "string" ? decoded : asMaps(decoded),
    );
    const unstamp = () => {
      const { fields, stamp } = decodeStamped(shape, fromHex(received));
      return [valueText(fields), stamp ?? null];
    };
    expect(errorOf(unstamp) ?? unstamp()).toEqual(
      typeof stamped === "string" ? stamped : [asMaps(stamped[0]), stamped[1]],
    );
  }
});

test("a control message on a WebSocket has 1 MiB, as on a stream", () => {
  const message = (length: number) => new Uint8Array(1 + length).fill(CONTROL);
  expect(unwrap(message(1 << 20)).bytes.length).toBe(1 << 20);
  expect(() => unwrap(message((1 << 20) + 1))).toThrow("too long");
});
