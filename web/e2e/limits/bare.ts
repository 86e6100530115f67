// A client over a WebSocket that sends only what it is told to, with none of the SDK's own checks.
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import {
  type Closed,
  decodeServerControl,
  type ServerControl,
} from "../../client/src/wire/control.js";
import { type Channel, CONTROL, unwrap, wrap } from "../../client/src/wire/stream.js";

type Kind = ServerControl["kind"];

export const EMPTY_PACKET = Buffer.alloc(4);

/** Its kind, the protocol's version, and then JSON. */
export function hello(json = "{}"): Uint8Array {
  return Buffer.from(`\x00\x01${json}`);
}

export class Bare {
  readonly closed: Promise<Closed>;
  readonly socket: WebSocket;

  private constructor(url: string, headers: Record<string, string>) {
    this.socket = new WebSocket(`${url.replace("http", "ws")}/play`, { headers });
    onTestFinished(() => this.socket.terminate());
    this.closed = this.next(["closed"]).then((it) => it.closed);
  }

  static async open(url: string, headers = {}): Promise<Bare> {
    const bare = new Bare(url, headers);
    await once(bare.socket, "open");
    return bare;
  }

  /** Gives the kind of the server's answer. */
  async greet(message = hello()): Promise<Kind> {
    this.send(CONTROL, message);
    return (await this.next(["welcome", "queued", "closed"])).kind;
  }

  send(channel: Channel, bytes: Uint8Array): void {
    this.socket.send(wrap({ channel, bytes }));
  }

  next<K extends Kind>(kinds: K[]): Promise<ServerControl & { kind: K }> {
    return new Promise((found) => {
      this.socket.on("message", (data: Buffer) => {
        const { channel, bytes } = unwrap(data);
        const message = channel === CONTROL ? decodeServerControl(bytes) : undefined;
        if (message && kinds.includes(message.kind as K))
          found(message as ServerControl & { kind: K });
      });
    });
  }
}
