// How packets and control messages ride on each transport.
import { Malformed } from "./bits.js";

/** May be lost, doubled or reordered. */
export const PACKET = 0;
/** Arrives once and in order. */
export const CONTROL = 1;
export type Channel = typeof PACKET | typeof CONTROL;

/** Bytes and the way that they travel. */
export interface Parcel {
  channel: Channel;
  bytes: Uint8Array;
}

/** The path of the WebSocket and of the WebTransport session. */
export const PLAY_PATH = "/play";

const MAX_SERVER_CONTROL_BYTES = 1 << 20;
const LENGTH_BYTES = 4;

/** Makes a WebSocket message. */
export function wrap({ channel, bytes }: Parcel): Uint8Array<ArrayBuffer> {
  return join(Uint8Array.of(channel), bytes);
}

/** Takes a WebSocket message apart. */
export function unwrap(message: Uint8Array): Parcel {
  const channel = message[0];
  if (channel !== PACKET && channel !== CONTROL) throw new Malformed("unknown channel");
  if (message.length - 1 > MAX_SERVER_CONTROL_BYTES)
    throw new Malformed("a control message is too long");
  return { channel, bytes: message.subarray(1) };
}

/** Puts a control message after its length, for a QUIC stream. */
export function withLength(message: Uint8Array): Uint8Array {
  const length = new Uint8Array(LENGTH_BYTES);
  new DataView(length.buffer).setUint32(0, message.length, true);
  return join(length, message);
}

/** Cuts the bytes of a QUIC stream into control messages. */
export class StreamSplitter {
  private held: Uint8Array = new Uint8Array();

  /** The messages that `chunk` completes. */
  *take(chunk: Uint8Array): Generator<Uint8Array> {
    this.held = this.held.length === 0 ? chunk : join(this.held, chunk);
    while (this.held.length >= LENGTH_BYTES) {
      const length = new DataView(this.held.buffer, this.held.byteOffset).getUint32(0, true);
      if (length > MAX_SERVER_CONTROL_BYTES) throw new Malformed("a control message is too long");
      if (this.held.length < LENGTH_BYTES + length) return;
      const message = this.held.subarray(LENGTH_BYTES, LENGTH_BYTES + length);
      this.held = this.held.subarray(LENGTH_BYTES + length);
      yield message;
    }
  }
}

function join(first: Uint8Array, second: Uint8Array): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}
