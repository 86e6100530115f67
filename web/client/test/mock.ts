// A server and a network made of stand-ins for fetch, WebSocket and WebTransport.
import { vi } from "vitest";
import { BitReader, BitWriter, fromUtf8, toUtf8 } from "../src/wire/bits.js";
import {
  type Channel,
  CONTROL,
  PACKET,
  type Parcel,
  StreamSplitter,
  unwrap,
  withLength,
  wrap,
} from "../src/wire/stream.js";
import { AVATAR, scenery, TICK_MS, welcome, world } from "./mock-world.js";

export const ADDRESS = "http://world.test:7777";

interface Packet {
  lastTick: number;
  inputCount: number;
  /** The newest state packet that it acknowledges. */
  acked: number | undefined;
  /** Those of its last input that are in the first byte. */
  buttons: number;
}

/** The server's end of one connection. Its avatar stands at the origin, facing +x. */
export class Peer {
  readonly controls: Uint8Array[] = [];
  readonly packets: Packet[] = [];
  hello: { name: string; token: string | null; login?: string } | undefined;
  isOpen = true;
  private welcomedAtMs: number | undefined;
  private sequence = 0;
  private toEcho: { sequence: number; atMs: number } | undefined;

  constructor(
    private readonly server: MockServer,
    private readonly deliver: (parcel: Parcel) => void,
    private readonly hangUp: () => void,
  ) {
    server.peers.push(this);
  }

  send(channel: Channel, bytes: Uint8Array): void {
    if (this.isOpen) this.deliver({ channel, bytes });
  }

  drop(): void {
    this.isOpen = false;
    this.hangUp();
  }

  admit(): void {
    this.welcomedAtMs = performance.now();
    for (const bytes of [
      scenery([]),
      world(this.server.world),
      welcome(this.server.token, this.server.newLogin),
    ])
      this.send(CONTROL, bytes);
  }

  receive({ channel, bytes }: Parcel): void {
    const reader = new BitReader(bytes);
    if (channel === PACKET) {
      this.toEcho = { sequence: reader.get(8), atMs: performance.now() };
      this.packets.push(readPacket(reader));
    } else if (this.hello) {
      this.controls.push(bytes);
    } else {
      this.hello = JSON.parse(fromUtf8(bytes.subarray(2)));
      if (this.server.admits) queueMicrotask(() => this.admit());
    }
  }

  /** One packet in which an entity comes or goes for each id, in the slot of that number. */
  sendCrowd(news: "enter" | "exit", ids: number[]): void {
    const writer = new BitWriter();
    const put = putTo(writer);
    put([this.sequence++, 16], [this.tickNow(), 16], [11, 4], [0, 11]);
    for (const id of ids) {
      put([id, 12], [7, 3], news === "enter" ? [1, 2] : [2, 3]);
      if (news === "exit") continue;
      writer.putVarint(id);
      put([0, 8], [5, 3], [64, 8], [0, 28], [0, 1]);
    }
    this.send(PACKET, writer.toBytes());
  }

  tick(): void {
    if (this.welcomedAtMs === undefined) return;
    const writer = new BitWriter();
    const put = putTo(writer);
    const tick = this.tickNow();
    const echo = this.toEcho;
    this.toEcho = undefined;
    // The header: three-bit slots, an anchor of zero, and the owner's part with a state.
    put([this.sequence++, 16], [tick, 16], [2, 4], [0, 10], [1, 1], [echo ? 1 : 0, 1], [1, 2]);
    if (echo) put([echo.sequence, 8], [Math.min(performance.now() - echo.atMs, 255), 8]);
    put([0, 20], [1, 2], [0, 10]);
    // The avatar's entry in slot zero, in the still form.
    put([0, 3], [7, 3], [1, 2]);
    writer.putVarint(AVATAR);
    put([0, 8], [5, 3], [64, 8], [0, 28]);
    for (const [id, value] of Object.entries(this.server.components)) {
      put([1, 1], [Number(id), 8]);
      writer.putBytes(Uint8Array.from(value));
    }
    put([0, 1]);
    this.send(PACKET, writer.toBytes());
  }

  private tickNow(): number {
    return Math.floor((performance.now() - (this.welcomedAtMs ?? 0)) / TICK_MS);
  }
}

function putTo(writer: BitWriter) {
  return (...fields: [value: number, bits: number][]) =>
    fields.forEach(([value, bits]) => writer.put(value, bits));
}

function readPacket(reader: BitReader): Packet {
  const [lastTick, inputCount] = [reader.get(16), reader.get(4)];
  const acked = reader.flag() ? reader.get(16) : undefined;
  if (acked !== undefined && reader.flag()) reader.get(32);
  let buttons = 0;
  for (let done = 0; done < inputCount; done++) {
    if (!reader.flag()) continue;
    reader.get(32);
    buttons = reader.get(8);
    if (reader.flag()) reader.get(24);
  }
  return { lastTick, inputCount, acked, buttons };
}

export class MockServer {
  readonly peers: Peer[] = [];
  readonly askedAtMs: number[] = [];
  /** Each URL that was fetched, or opened as a WebSocket. */
  readonly requests: string[] = [];
  /** By address, the gateways that refuse connections or answer 503. */
  readonly outages = new Map<string, "dead" | "draining">();
  readonly udpAttempts: { url: string; options: WebTransportOptions }[] = [];
  directions: unknown = { protocol: 1, terrain: "flat", udp_port: 7778, certificate_hashes: [] };
  /** By hash. */
  readonly content = new Map<string, Uint8Array>();
  private readonly delays = new Map<string, Promise<void>>();
  /** Changes to the usual world. */
  world = {};
  token = "secret";
  newLogin: string | null = null;
  /** The avatar's, by id. */
  components: Record<number, number[]> = {};
  isUp = true;
  admits = true;
  isTicking = true;

  constructor() {
    vi.stubGlobal("fetch", (url: string) => this.answer(url));
    vi.stubGlobal("WebSocket", webSocketTo(this));
    vi.stubGlobal("WebTransport", undefined);
    setInterval(() => this.isTicking && this.peers.forEach((peer) => peer.tick()), TICK_MS);
  }

  get peer(): Peer {
    return this.peers[this.peers.length - 1];
  }

  /** Gives the client WebTransport. A URL that is not reachable never answers. */
  offerWebTransport(isReachable: (url: string) => boolean): void {
    vi.stubGlobal("WebTransport", webTransportTo(this, isReachable));
  }

  /** Holds back a blob, and returns a function that lets it go. */
  delay(hash: string): () => void {
    let release: () => void;
    this.delays.set(hash, new Promise((resolve) => (release = resolve)));
    return () => release();
  }

  private async answer(url: string) {
    const asksDirections = url.endsWith("/connect");
    if (asksDirections) this.askedAtMs.push(performance.now());
    this.requests.push(url);
    const outage = this.isUp ? this.outages.get(new URL(url).origin) : "dead";
    if (outage === "dead") throw new TypeError("fetch failed", { cause: new Error("refused") });
    if (outage === "draining") return { ok: false, status: 503 };
    if (url.includes("/content/")) return this.serve(url.slice(-32));
    const body = asksDirections ? toUtf8(JSON.stringify(this.directions)) : flatTerrain();
    return { ok: true, arrayBuffer: async () => body.buffer };
  }

  private async serve(hash: string) {
    await this.delays.get(hash);
    const bytes = this.content.get(hash);
    return {
      ok: !!bytes,
      status: bytes ? 200 : 404,
      arrayBuffer: async () => bytes?.slice().buffer,
    };
  }
}

function flatTerrain(): Uint8Array {
  const bytes = new Uint8Array(64);
  bytes.set(toUtf8("THRT"));
  new Uint32Array(bytes.buffer, 4, 3).set([1, 2, 2]);
  new Float64Array(bytes.buffer, 16, 3).set([-100, -100, 200]);
  return bytes;
}

function webSocketTo(server: MockServer) {
  return class {
    readonly OPEN = 1;
    readonly CLOSED = 3;
    readyState = this.OPEN;
    onopen?: () => void;
    onclose?: () => void;
    onmessage?: (event: { data: ArrayBuffer }) => void;
    private readonly peer = new Peer(
      server,
      (parcel) => this.onmessage?.({ data: wrap(parcel).buffer }),
      () => {
        this.readyState = this.CLOSED;
        queueMicrotask(() => this.onclose?.());
      },
    );

    constructor(url: string) {
      server.requests.push(url);
      queueMicrotask(() => this.onopen?.());
    }

    send(message: Uint8Array): void {
      this.peer.receive(unwrap(message));
    }

    close(): void {
      this.peer.drop();
    }
  };
}

function webTransportTo(server: MockServer, isReachable: (url: string) => boolean) {
  return class {
    readonly ready: Promise<void>;
    readonly closed = new Promise(() => {});
    private peer: Peer | undefined;
    private packets!: ReadableStreamDefaultController<Uint8Array>;
    readonly datagrams = {
      readable: new ReadableStream({ start: (controller) => (this.packets = controller) }),
      writable: new WritableStream({
        write: (bytes) => this.peer?.receive({ channel: PACKET, bytes }),
      }),
    };

    constructor(url: string, options: WebTransportOptions) {
      server.udpAttempts.push({ url, options });
      this.ready = new Promise((resolve) => isReachable(url) && resolve());
    }

    async createBidirectionalStream() {
      let controls: ReadableStreamDefaultController<Uint8Array>;
      const readable = new ReadableStream({ start: (controller) => (controls = controller) });
      const deliver = ({ channel, bytes }: Parcel) => {
        if (channel === PACKET) return this.packets.enqueue(bytes);
        // A stream may be cut anywhere.
        for (const byte of withLength(bytes)) controls.enqueue(Uint8Array.of(byte));
      };
      const peer = (this.peer = new Peer(server, deliver, () => controls.close()));
      const splitter = new StreamSplitter();
      const write = (chunk: Uint8Array) => {
        for (const bytes of splitter.take(chunk)) peer.receive({ channel: CONTROL, bytes });
      };
      return { readable, writable: new WritableStream({ write }) };
    }

    close(): void {
      if (this.peer?.isOpen) this.peer.drop();
    }
  };
}
