// The client as a state machine: time, in seconds, and bytes go in; bytes and events come out.
//
// A session outlives its connections. Its shell calls `open` for each, and `lose` when one ends.
import type { Entity, EntityId, Fields, Status, WorldInfo } from "../api.js";
import type { Piece } from "../declarations.js";
import { Streaming } from "../land/streaming.js";
import type { Heightfield } from "../space/terrain.js";
import type { Refusal } from "../wire/action.js";
import { Malformed } from "../wire/bits.js";
import * as control from "../wire/control.js";
import { encodeInputPacket, type InputPacket, ownButton } from "../wire/input.js";
import { find } from "../wire/schema.js";
import { CONTROL, PACKET, type Parcel } from "../wire/stream.js";
import type { WorldMessage } from "../wire/world.js";
import { Acting, NOT_JOINED } from "./acting.js";
import type { Companion } from "./companion.js";
import { emitted, type SessionEvent, type Ticket } from "./event.js";
import { Intent } from "./intent.js";
import { Picture } from "./picture.js";
import { type Lasting, Play } from "./play.js";
import { Tally } from "./stats.js";

/** A connection on which nothing has come for this long is given up. */
const SILENCE_S = 5;
/** The same where there are other gateways to go to. A player is sent something about twice a second. */
const FAILOVER_SILENCE_S = 2;
const WAITING_PACKET_INTERVAL_S = 1;
/** A receipt only lets the server forget what it has sent, so there is no hurry. */
const MESSAGES_PER_RECEIPT = 16;

export class Session implements Lasting {
  status: Status = { state: "connecting" };
  scenery: readonly Piece[] = [];
  fault: string | undefined;
  login: string | undefined;
  views: Readonly<Record<string, unknown>> = {};
  companion: Companion | undefined;
  readonly intent = new Intent();
  readonly stats = new Tally();
  readonly entities = new Map<EntityId, Entity>();
  readonly events: SessionEvent[] = [];
  readonly streaming: Streaming = new Streaming(this.events, {
    body: () => this.play?.prediction?.body,
    onReshape: (bounds) => this.play && this.streaming.chores.add(this.play.reseatStatics(bounds)),
  });
  private readonly hello: control.Hello;
  private isOpen = false;
  /** What was downloaded for this connection. Endless land has none. */
  private terrain: Heightfield | undefined;
  /** Stays through a reconnection, so that there is something to draw. */
  private play: Play | undefined;
  /** What this connection has been told ahead of its welcome. */
  private announced: WorldMessage | undefined;
  private readonly acting = new Acting(this.events);
  private signposts: control.Signposts | undefined;
  private receipted = 0;
  private controlsOut: Uint8Array[] = [];
  private lastHeard = 0;
  private lastWaitingPacket = 0;

  /** With a `token`, the first connection resumes the session that it names. */
  constructor(name: string, token?: string, allowsTelemetry = true) {
    this.hello = {
      name,
      token,
      received: 0,
      attempt: 0,
      telemetry: allowsTelemetry ? undefined : false,
    };
  }

  get token(): string | undefined {
    return this.hello.token;
  }

  get world(): WorldInfo | undefined {
    return this.play?.world;
  }

  get avatar(): EntityId | undefined {
    return this.play?.avatar;
  }

  get isClosed(): boolean {
    return this.status.state === "closed";
  }

  get isReady(): boolean {
    return this.play?.isReady ?? false;
  }

  /** Whether the shell should keep its connection, unless that {@link isSilent}. */
  get wantsConnection(): boolean {
    return this.isOpen && !this.isClosed;
  }

  isSilent(now: number): boolean {
    return now - this.lastHeard >= (this.signposts?.others.length ? FAILOVER_SILENCE_S : SILENCE_S);
  }

  private get playing(): Play | undefined {
    return this.status.state === "playing" ? this.play : undefined;
  }

  /** A connection has opened to a world with this terrain. */
  open(now: number, terrain: Heightfield | undefined): void {
    this.isOpen = true;
    this.terrain = terrain;
    this.announced = undefined;
    this.lastHeard = this.lastWaitingPacket = now;
    this.controlsOut = [control.encodeHello({ ...this.hello, login: this.login })];
    this.hello.attempt++;
  }

  /** The connection has ended. */
  lose(): void {
    if (this.wantsConnection) {
      if (this.playing && !this.signposts?.nearer) this.stats.disconnects++;
      this.setStatus({ state: this.play ? "reconnecting" : "connecting" });
    }
    this.isOpen = false;
  }

  /** What it has been told of the world's other gateways since this was last asked. */
  takeSignposts(): control.Signposts | undefined {
    const { signposts } = this;
    this.signposts = undefined;
    return signposts;
  }

  /** Stops for good, with a goodbye if there is a connection to say it on. */
  close({ reason, detail }: control.Closed): void {
    if (this.isClosed) return;
    this.controlsOut.push(control.encodeGoodbye());
    this.setStatus({ state: "closed", reason, detail });
  }

  handle(now: number, { channel, bytes }: Parcel): void {
    if (!this.wantsConnection) return;
    this.lastHeard = now;
    this.stats.bytesReceived += bytes.length;
    try {
      if (channel === CONTROL) this.handleControl(bytes);
      // A packet that overtook the welcome goes unacknowledged, so its news comes again.
      else this.playing?.handlePacket(now, bytes);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      this.close({ reason: "malformed", detail: error.message });
    }
  }

  private handleControl(bytes: Uint8Array): void {
    const message = control.decodeServerControl(bytes);
    switch (message?.kind) {
      case "welcome":
        return this.handleWelcome(message.welcome);
      case "queued":
        return this.setStatus({ state: "queued", place: message.place });
      case "scenery":
        this.scenery = message.scenery;
        return;
      case "world":
        return this.handleWorld(message.world);
      case "fault":
        if (message.fault !== this.fault) this.events.push(["fault"]);
        this.fault = message.fault;
        return;
      case "view":
        return this.setView(message.name, message.value);
      case "stream":
        return this.playing && this.streaming.handle(message.notice);
      case "event":
        if (!this.play) throw new Malformed("an event came before the welcome");
        this.events.push(emitted(this.play.info.schema, message.id, message.source, message.value));
        this.hello.received++;
        return;
      case "outcome":
        this.hello.received++;
        return this.play && this.acting.handleAnswer(this.play, message.number, message.answer);
      case "gateways":
        this.signposts = message.signposts;
        return message.signposts.nearer ? this.lose() : undefined;
      case "closed": {
        const { reason, detail } = message.closed;
        if (reason === "timeout" || reason === "stopping") return this.lose();
        return this.setStatus({ state: "closed", reason, detail });
      }
    }
  }

  private handleWorld(world: WorldMessage): void {
    if (this.playing) {
      this.intent.releaseRetired(world.schema.inputs);
      this.streaming.adopt(world);
      this.playing.reload(world);
      this.events.push(["reload"]);
    } else {
      this.announced = world;
    }
  }

  private handleWelcome(welcome: control.Welcome): void {
    const world = this.announced;
    this.announced = undefined;
    if (!world) throw new Malformed("the welcome came before the world");
    // The server restarted with other terrain between the download and now.
    if ((this.terrain?.hash ?? "") !== world.terrainHash) return this.lose();
    this.streaming.adopt(world);
    this.streaming.markStale();
    const ground = this.terrain ?? this.streaming.tiling.ground;
    if (!ground) throw new Malformed("the world has neither terrain nor land");
    if (this.play) {
      this.play.mirror.clear();
      if (this.hello.token !== welcome.token) this.acting.abandon();
    }
    this.controlsOut.push(...this.acting.resume(welcome.received));
    this.play = new Play(welcome, world, ground, this.terrain, this);
    this.hello.received = this.receipted = welcome.sent;
    this.hello.token = welcome.token;
    this.login = welcome.login ?? this.login;
    for (const name of Object.keys(this.views)) this.setView(name, undefined);
    this.setStatus({ state: "playing" });
  }

  private setView(name: string, value: unknown): void {
    const views = { ...this.views, [name]: value };
    if (value === undefined) delete views[name];
    this.views = views;
    this.events.push(["view", name, value]);
  }

  /** The next thing to send. Call it until it gives nothing. */
  poll(now: number): Parcel | undefined {
    if (!this.isOpen) return undefined;
    const message = this.controlsOut.shift();
    const packet = message ? undefined : this.pollPacket(now);
    const bytes = packet ? encodeInputPacket(packet) : message;
    if (!bytes) return undefined;
    this.stats.bytesSent += bytes.length;
    return { channel: packet ? PACKET : CONTROL, bytes };
  }

  private pollPacket(now: number): InputPacket | undefined {
    if (!this.playing) {
      if (now < this.lastWaitingPacket + WAITING_PACKET_INTERVAL_S) return undefined;
      // An empty packet tells the server that a waiting client is still there.
      this.lastWaitingPacket = now;
      return { sequence: 0, ack: undefined, lastTick: 0, inputs: [] };
    }
    const packet = this.playing.pollPacket(now);
    if (!packet) return undefined;
    if (this.hello.received - this.receipted >= MESSAGES_PER_RECEIPT) {
      this.receipted = this.hello.received;
      this.controlsOut.push(control.encodeReceipt(this.receipted));
    }
    return { ...packet, repeats: this.acting.takeRepeats() };
  }

  /** When {@link poll} next has something to send, if nothing happens first. */
  nextPollAt(now: number): number {
    if (this.controlsOut.length > 0) return now;
    const waitingAt = this.lastWaitingPacket + WAITING_PACKET_INTERVAL_S;
    return Math.max(this.playing?.nextPacketAt(now) ?? waitingAt, now);
  }

  /** Does nothing if the world has no input of this name. */
  setInput(name: string, down: boolean): void {
    const id = this.play && find(this.play.info.schema.inputs, name)?.id;
    if (id !== undefined) this.intent.hold(ownButton(id), down);
  }

  /** Gives a refusal if the action was not sent. Throws if its name or its fields are wrong. */
  act(now: number, name: string, fields: Fields): Ticket | Refusal {
    if (!this.play || this.isClosed) return NOT_JOINED;
    const sent = this.acting.act(this.play, now, name, fields);
    if ("reason" in sent) return sent;
    if (this.playing) this.controlsOut.push(sent.control);
    return sent.ticket;
  }

  /** Returns whether it will be sent, which it is only while playing. */
  volunteer(feedback: control.Feedback): boolean {
    const isWithheld = "performance" in feedback && this.hello.telemetry === false;
    if (!this.playing || isWithheld) return false;
    this.controlsOut.push(control.encodeFeedback(feedback));
    return true;
  }

  /** It lasts until the connection ends. */
  askFor(thrift: control.Thrift): void {
    if (this.playing) this.controlsOut.push(control.encodeThrift(thrift));
  }

  readyInS(now: number, name: string): number {
    return this.play ? this.acting.readyInS(this.play, now, name) : Infinity;
  }

  /** What an aimed action tells the server comes from a picture that no companion has touched. */
  picture(now: number): Picture | undefined {
    return this.play && new Picture(this.play, now, this.companion);
  }

  private setStatus(status: Status): void {
    const place = (of: Status) => (of.state === "queued" ? of.place : undefined);
    if (status.state === this.status.state && place(status) === place(this.status)) return;
    if (status.state === "closed") this.acting.abandon();
    this.status = status;
    this.events.push(["status", status]);
  }
}
