// The client's shell: a clock, a timer, a link and reconnection around a session.
//
// It updates on its own timer and on every arrival, never with the frame rate. A background tab's
// timers are throttled, but its packets still come.
import type * as api from "../api.js";
import type { Assets, Land } from "../land/api.js";
import type { SessionEvent, Ticket } from "../session/event.js";
import { Session } from "../session/session.js";
import { rayBetween } from "../space/ray.js";
import type { Views } from "../views.js";
import { CLEAR, DelayLine, merge } from "./conditions.js";
import { CATCH_UP_MS, describe } from "./deadline.js";
import { dial, type Dialled, parseAddress, WrongVersion } from "./dial.js";
import { Downloads } from "./downloads.js";
import { allowsTelemetry, Moments, performanceOf } from "./feedback.js";
import { Gateways } from "./gateways.js";
import { assetsOf, landOf } from "./land.js";
import type { Link } from "./link.js";
import { isHeavy, type Listener, Listeners } from "./listeners.js";
import { Pace } from "./pace.js";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
/** So few are never spread over frames, which would hold up the events behind them. */
const FEW_EVENTS = 16;
/** What arrives behind a crowd of entities waits at most this long for a frame with time for it. */
const LONGEST_HOLD_S = 0.15;

interface Connection {
  readonly link: Link;
  readonly incoming: DelayLine;
  readonly outgoing: DelayLine;
  hasEnded: boolean;
  /** The last thing that it brought made more than a few entities come or go. */
  isCrowded: boolean;
  /** When to give up, unless something is heard first. */
  giveUpAt: number;
}

const sessions = new WeakMap<api.Client, Session>();

/** For a module that runs beside a client. */
export function sessionOf(client: api.Client): Session {
  const session = sessions.get(client);
  if (!session) throw new Error("this is not a client that `connect` gave");
  return session;
}

export class Shell implements api.Client {
  readonly land: Land;
  readonly assets: Assets;
  readonly #gateways: Gateways;
  readonly #wantedTransport: api.Transport | undefined;
  readonly #session: Session;
  readonly #listeners = new Listeners();
  readonly #moments = new Moments(this.#listeners, (moment) => this.#session.volunteer(moment));
  readonly #downloads: Downloads;
  readonly #pace = new Pace();
  readonly #unanswered = new Map<Ticket, (outcome: api.Outcome) => void>();
  readonly #closing = new AbortController();
  #conditions: api.Conditions;
  #connection: Connection | undefined;
  #retryMs = FIRST_RETRY_MS;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #sliceTimer: ReturnType<typeof setTimeout> | undefined;
  #isCatchingUp = false;

  constructor(url: string, options: api.Options) {
    this.#gateways = new Gateways(parseAddress(url));
    this.#wantedTransport = options.transport;
    this.#session = new Session(options.name ?? "", options.token, allowsTelemetry(options));
    sessions.set(this, this.#session);
    const { streaming } = this.#session;
    const prefix = () => streaming.contentUrl ?? `${this.url}/content/`;
    this.#downloads = new Downloads(streaming.wants, prefix, () => this.#catchUp());
    this.land = landOf(this.#session, this.#downloads, this.#listeners);
    this.assets = assetsOf(streaming, this.#listeners);
    this.login = options.login;
    this.#conditions = merge(CLEAR, options.conditions);
    this.on("answer", (ticket: Ticket, outcome: api.Outcome) => {
      this.#unanswered.get(ticket)?.(outcome);
      this.#unanswered.delete(ticket);
    });
    this.#dial();
  }

  get status(): api.Status {
    return this.#session.status;
  }

  get stats(): api.Stats {
    return { ...this.#session.stats };
  }

  get transport(): api.Transport | undefined {
    return this.#connection?.link.transport;
  }

  get url(): string {
    return this.#gateways.reached;
  }

  get token(): string | undefined {
    return this.#session.token;
  }

  get login(): string | undefined {
    return this.#session.login;
  }

  set login(login: string | undefined) {
    this.#session.login = login || undefined;
  }

  get views(): Views {
    return this.#session.views;
  }

  get world(): api.WorldInfo | undefined {
    return this.#session.world;
  }

  get avatar(): api.EntityId | undefined {
    return this.#session.avatar;
  }

  get entities(): ReadonlyMap<api.EntityId, api.Entity> {
    return this.#session.entities;
  }

  get fault(): string | undefined {
    return this.#session.fault;
  }

  ready(): Promise<void> {
    return new Promise((resolve, reject) => {
      const settle = (status: api.Status) => {
        if (status.state === "playing") resolve();
        else if (status.state === "closed") reject(new Error(status.detail));
        else return;
        stop();
      };
      const stop = this.on("status", settle);
      settle(this.status);
    });
  }

  setControls(controls: Partial<api.Controls>): void {
    this.#session.intent.set(controls);
  }

  setInput(name: string, down: boolean): void {
    this.#session.setInput(name, down);
  }

  setConditions(conditions: Partial<api.Conditions>): void {
    this.#conditions = merge(this.#conditions, conditions);
  }

  pose(id: api.EntityId, out?: api.Pose): api.Pose | undefined {
    return this.#session.picture(nowS())?.pose(id, out);
  }

  eye(): api.Vec3 | undefined {
    return this.#session.picture(nowS())?.eye();
  }

  ray(from: api.Vec3, to: api.Vec3): api.Hit | undefined {
    return this.#session.picture(nowS())?.strike(rayBetween(from, to));
  }

  act(name: string, fields: api.Fields = {}): Promise<api.Outcome> {
    const now = nowS();
    const ticket = this.#session.act(now, name, fields);
    if (typeof ticket === "object") return Promise.resolve({ ...ticket });
    const outcome = new Promise<api.Outcome>((resolve) => this.#unanswered.set(ticket, resolve));
    if (this.#connection) {
      this.#transmit(this.#connection, now);
      this.#scheduleUpdate(this.#connection, now);
    }
    this.#catchUp();
    return outcome;
  }

  readyInS(name: string): number {
    return this.#session.readyInS(nowS(), name);
  }

  reportPerformance(frameMs: number, stallMs: number): void {
    this.#session.volunteer(performanceOf(frameMs, stallMs));
  }

  reportMoment(note: string): Promise<string> {
    return this.#moments.report(note);
  }

  on(event: SessionEvent[0], listener: Listener): () => void {
    return this.#listeners.add(event, listener);
  }

  onEvent(wanted: string, f: (fields: api.Fields, source: api.EntityId) => void): () => void {
    return this.on("event", (name: string, fields: api.Fields, source: api.EntityId) => {
      if (name === wanted) f(fields, source);
    });
  }

  onChange(wanted: string, f: (entity: api.Entity) => void): () => void {
    return this.on("change", (entity: api.Entity, component: string) => {
      if (component === wanted) f(entity);
    });
  }

  onView<Name extends keyof Views>(wanted: Name, f: (view: Views[Name]) => void): () => void {
    return this.on("view", (name: string, view: Views[Name]) => {
      if (name === wanted) f(view);
    });
  }

  close(): void {
    this.#session.close({ reason: "left", detail: "you left" });
    this.#closing.abort();
    clearTimeout(this.#timer);
    this.#update();
  }

  #dial(): void {
    dial(this.#gateways.next, this.#wantedTransport, this.#closing.signal).then(
      (dialled) => (this.#session.isClosed ? dialled.link.close() : this.#open(dialled)),
      (error) => this.#handleDialError(error),
    );
  }

  #handleDialError(error: unknown): void {
    if (error instanceof WrongVersion) {
      this.#session.close({ reason: "version", detail: error.message });
    } else if (this.avatar === undefined) {
      const detail = `cannot reach the server: ${describe(error)}`;
      this.#session.close({ reason: "unreachable", detail });
    }
    this.#hangUp();
    this.#update();
  }

  #open({ link, terrain }: Dialled): void {
    this.#gateways.noteReached();
    const [incoming, outgoing] = [new DelayLine(), new DelayLine()];
    const connection = {
      link,
      incoming,
      outgoing,
      hasEnded: false,
      isCrowded: false,
      giveUpAt: Infinity,
    };
    this.#connection = connection;
    this.#session.open(nowS(), terrain);
    link.listen({
      receive: (parcel) => {
        if (this.#connection !== connection) return;
        incoming.push(nowS(), this.#conditions, parcel);
        this.#update();
      },
      end: () => {
        connection.hasEnded = true;
        this.#update();
      },
    });
    this.#update();
  }

  /** Takes in what has arrived, sends what is due, and tells the game what has changed. */
  #update(): void {
    const connection = this.#connection;
    if (connection) {
      const now = nowS();
      this.#receive(connection, now);
      if (!connection.hasEnded) this.#transmit(connection, now);
      if (this.#isAlive(connection, now)) this.#scheduleUpdate(connection, now);
      else this.#hangUp();
    }
    this.#catchUp();
  }

  /** Tells the game what has changed and does the session's chores, as far as there is time. */
  #catchUp(): void {
    if (this.#isCatchingUp) return;
    this.#isCatchingUp = true;
    const [session, pace] = [this.#session, this.#pace];
    const { events, streaming } = session;
    const areFew = events.length <= FEW_EVENTS && !pace.isBehind;
    pace.start();
    this.#listeners.dispatch(events, () => areFew || session.isClosed || pace.hasTime);
    while (!streaming.chores.isEmpty && pace.hasTime) streaming.chores.step();
    this.#listeners.dispatch(events, () => session.isClosed || pace.hasTime);
    const isBehind = !session.isClosed && (events.length > 0 || !streaming.chores.isEmpty);
    const waitMs = pace.stop(isBehind);
    this.#isCatchingUp = false;
    clearTimeout(this.#sliceTimer);
    if (isBehind) this.#sliceTimer = setTimeout(() => this.#update(), waitMs);
    if (!session.isClosed) return;
    this.#downloads.close();
    streaming.library.close();
  }

  #receive(connection: Connection, now: number): void {
    const { incoming, hasEnded } = connection;
    const [session, pace] = [this.#session, this.#pace];
    pace.start();
    for (;;) {
      const arrivedAt = Math.min(incoming.nextDue, now);
      const holdS = connection.isCrowded && !pace.hasTime ? LONGEST_HOLD_S : 0;
      // A server's last words are not held back past the end of their connection.
      const parcel = incoming.pop(hasEnded ? Infinity : now - holdS);
      if (!parcel) break;
      const before = session.events.length;
      session.handle(arrivedAt, parcel);
      connection.isCrowded = session.events.slice(before).filter(isHeavy).length > FEW_EVENTS;
    }
    pace.stop(pace.isBehind);
    if (this.status.state === "playing") this.#retryMs = FIRST_RETRY_MS;
  }

  #transmit({ link, outgoing }: Connection, now: number): void {
    for (let parcel; (parcel = this.#session.poll(now));) {
      outgoing.push(now, this.#conditions, parcel);
    }
    const until = this.#session.isClosed ? Infinity : now;
    for (let parcel; (parcel = outgoing.pop(until));) link.send(parcel);
  }

  #isAlive(connection: Connection, now: number): boolean {
    connection.giveUpAt = this.#session.isSilent(now)
      ? Math.min(connection.giveUpAt, now + CATCH_UP_MS / 1000)
      : Infinity;
    // What added latency is holding back has arrived, so the link is not silent.
    const isHeard = now < connection.giveUpAt || connection.incoming.nextDue < Infinity;
    return isHeard && !connection.hasEnded && this.#session.wantsConnection;
  }

  #scheduleUpdate({ incoming, outgoing }: Connection, now: number): void {
    const at = Math.min(this.#session.nextPollAt(now), incoming.nextDue, outgoing.nextDue);
    this.#setTimer(Math.max(Math.ceil((at - now) * 1000), 1), () => this.#update());
  }

  #hangUp(): void {
    const link = this.#connection?.link;
    this.#connection = undefined;
    this.#session.lose();
    link?.close();
    if (this.#session.isClosed) return clearTimeout(this.#timer);
    const signposts = this.#session.takeSignposts();
    this.#gateways.moveOn(signposts);
    // The wait is spread out, so that a restarted server is not met by everyone at once.
    const waitMs = signposts?.nearer ? 0 : this.#retryMs * (0.5 + Math.random());
    this.#setTimer(waitMs, () => this.#dial());
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
  }

  #setTimer(delayMs: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }
}

function nowS(): number {
  return performance.now() / 1000;
}
