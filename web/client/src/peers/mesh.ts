// Keeps a link to each peer that the server has introduced, and asks the server for only the rest.
import type { Client, EntityId, Pose } from "../api.js";
import type { Companion } from "../session/companion.js";
import type { Play } from "../session/play.js";
import type { Session } from "../session/session.js";
import { newPose } from "../space/reckoning.js";
import { distance } from "../space/vector.js";
import { yawToRadians } from "../space/yaw.js";
import type { Thrift } from "../wire/control.js";
import { MAX_INPUTS } from "../wire/input.js";
import type { Peers, PeerState } from "./index.js";
import { Link } from "./link.js";
import { decodeReport, encodeReport } from "./report.js";
import { Trail } from "./trail.js";

const REPORTS_PER_S = 10;
const PACKETS_PER_S = 4;
/** A link that has not opened by then is tried again, with twice the patience. */
const [FIRST_PATIENCE_S, LONGEST_PATIENCE_S] = [8, 128];
/** An offer can overtake the news that the two have been introduced. */
const GRACE_S = 2;
/** Scripts may speed an avatar up, and it may fall. One that is faster still is left to the server. */
const SPEED_ALLOWANCE = 2;
const USUAL: Thrift = { every_ticks: 1, spared: [] };

interface Peer {
  link: Link | undefined;
  trail: Trail;
  retryAt: number;
  patienceS: number;
  /** Until this time it is kept although it is not on the server's list. */
  graceUntil: number;
}

/** What the server said to this connection's agreement. */
interface Terms {
  servers: RTCIceServer[];
  rangeM: number;
}

export class Mesh implements Peers, Companion {
  private readonly peers = new Map<EntityId, Peer>();
  /** Kept for a while, so that parting and meeting again lifts no bar and no limit. */
  private readonly parted = new Map<EntityId, { peer: Peer; forgetAt: number }>();
  private wishes = false;
  private terms: Terms | undefined;
  private play: Play | undefined;
  private now = 0;
  private reportedTick = -Infinity;
  private asked = JSON.stringify(USUAL);

  constructor(
    private readonly client: Client,
    private readonly session: Session,
  ) {
    client.on("status", () => this.startAfresh());
    client.onEvent("peers.signalled", ({ peer, text }) => {
      this.handleSignal(peer as EntityId, text as string);
    });
    // A session that was taken over from another page may have agreed there.
    this.startAfresh();
  }

  get isOffered(): boolean {
    return "RTCPeerConnection" in globalThis && !!this.client.world?.actions.has("peers.agree");
  }

  get isAgreed(): boolean {
    return this.wishes;
  }

  set isAgreed(wishes: boolean) {
    if (wishes === this.wishes) return;
    this.wishes = wishes;
    this.startAfresh();
  }

  get states(): ReadonlyMap<EntityId, PeerState> {
    const stateOf = ({ link, trail }: Peer): PeerState => {
      if (trail.isLive) return "live";
      if (trail.isOverruled(this.play?.newestTick ?? 0)) return "overruled";
      return link?.isOpen ? "silent" : "connecting";
    };
    return new Map([...this.peers].map(([id, peer]) => [id, stateOf(peer)]));
  }

  /** Each packet then also carries the batch before it. */
  get batchTicks(): number {
    return Math.min(this.everyTicks, MAX_INPUTS / 2);
  }

  private get everyTicks(): number {
    return Math.floor((this.client.world?.tickRate ?? PACKETS_PER_S) / PACKETS_PER_S);
  }

  stepped(play: Play, now: number): void {
    const avatar = play.mirror.get(play.avatar)?.entity;
    const introduced = avatar?.components["peers.introduced"]?.peers as EntityId[] | undefined;
    [this.play, this.now] = [play, now];
    this.followIntroductions(play, introduced ?? []);
    this.report(play, introduced ?? []);
    for (const [id, { trail }] of this.peers) {
      const track = play.mirror.get(id)?.track;
      if (track) trail.judge(track, play.newestTick, play.clock.drawnTick(now));
    }
    this.askFor(this.thrift(play));
  }

  redraw(id: EntityId, drawnTick: number, pose: Pose): void {
    this.peers.get(id)?.trail.redraw(drawnTick, pose);
  }

  private startAfresh(): void {
    for (const id of this.peers.keys()) this.part(id);
    // Trails count ticks from the last welcome.
    this.parted.clear();
    this.askFor(USUAL);
    this.session.companion = this.terms = this.play = undefined;
    this.reportedTick = -Infinity;
    if (!this.isOffered || this.client.status.state !== "playing") return;
    if (!this.wishes) return void this.client.act("peers.withdraw");
    void this.client.act("peers.agree").then((outcome) => {
      if (!outcome.ok || !this.wishes || this.client.status.state !== "playing") return;
      const { servers, range_m } = outcome.result;
      this.terms = { servers: JSON.parse(servers as string), rangeM: range_m as number };
      this.session.companion = this;
    });
  }

  private followIntroductions(play: Play, introduced: readonly EntityId[]): void {
    for (const [id, { forgetAt }] of this.parted) if (this.now > forgetAt) this.parted.delete(id);
    for (const [id, peer] of this.peers) {
      if (introduced.includes(id)) peer.graceUntil = 0;
      else if (this.now > peer.graceUntil) this.part(id);
    }
    for (const id of introduced) {
      const peer = this.meet(play, id);
      const isSound = peer.link?.isOpen && !peer.link.isOver;
      // Of the two, the one with the lesser id makes the offer.
      if (isSound || id < play.avatar || this.now < peer.retryAt) continue;
      peer.retryAt = this.now + peer.patienceS;
      peer.patienceS = Math.min(2 * peer.patienceS, LONGEST_PATIENCE_S);
      this.relink(play, id, peer)?.offer();
    }
  }

  private handleSignal(id: EntityId, text: string): void {
    const { play } = this;
    if (!play) return;
    if (!Link.isOffer(text)) return this.peers.get(id)?.link?.handleSignal(text);
    const peer = this.meet(play, id);
    // Each offer costs a connection, so a peer's are taken no faster than an honest one makes them.
    if (id > play.avatar || this.now < peer.retryAt) return;
    peer.retryAt = this.now + FIRST_PATIENCE_S / 2;
    this.relink(play, id, peer)?.handleSignal(text);
  }

  private meet(play: Play, id: EntityId): Peer {
    const { tickRate, motor } = play.info;
    const topMPerS =
      SPEED_ALLOWANCE * Math.max(motor.sprintMPerS, motor.dashMPerS, motor.jumpMPerS);
    const parted = this.parted.get(id)?.peer;
    if (parted) parted.graceUntil = this.now + GRACE_S;
    this.parted.delete(id);
    const peer = this.peers.get(id) ??
      parted ?? {
        link: undefined,
        trail: new Trail(tickRate, topMPerS),
        retryAt: 0,
        patienceS: FIRST_PATIENCE_S,
        graceUntil: this.now + GRACE_S,
      };
    this.peers.set(id, peer);
    return peer;
  }

  private relink(play: Play, id: EntityId, peer: Peer): Link | undefined {
    peer.link?.close();
    try {
      peer.link = new Link(this.terms?.servers ?? [], {
        signal: (text) => void this.client.act("peers.signal", { peer: id, text }),
        receive: (data) => {
          const report = decodeReport(play.origin, data);
          if (report) peer.trail.add(report, play.newestTick);
          return report !== undefined;
        },
      });
    } catch {
      // A browser may forbid connections, or have had too many. The server's stream goes on.
      peer.link = undefined;
    }
    return peer.link;
  }

  private part(id: EntityId): void {
    const peer = this.peers.get(id);
    if (!peer) return;
    peer.link?.close();
    peer.trail.cutOff();
    [peer.link, peer.patienceS] = [undefined, FIRST_PATIENCE_S];
    this.parted.set(id, { peer, forgetAt: this.now + LONGEST_PATIENCE_S });
    this.peers.delete(id);
  }

  private report({ prediction, origin, info }: Play, introduced: readonly EntityId[]): void {
    if (!prediction || prediction.tick < this.reportedTick + info.tickRate / REPORTS_PER_S) return;
    const { tick, body } = prediction;
    const yaw = yawToRadians(body.vehicle === undefined ? body.yaw : body.heading);
    const bytes = encodeReport(origin, { ...body, tick, yaw });
    this.reportedTick = tick;
    for (const id of introduced) this.peers.get(id)?.link?.send(bytes);
  }

  /** Any near avatar that is not live needs a packet on every tick. */
  private thrift(play: Play): Thrift {
    const [own, pose] = [play.prediction?.body, newPose()];
    const isLive = (id: EntityId) => this.peers.get(id)?.trail.isLive ?? false;
    const needsEveryTick = play.mirror.slots.some((it) => {
      if (it?.prefab.body !== "avatar" || it.entity.id === play.avatar || isLive(it.entity.id))
        return false;
      return (
        !own || distance(own, it.track.reckoned(play.newestTick, pose)) <= (this.terms?.rangeM ?? 0)
      );
    });
    const spared = [...this.peers.keys()].filter(isLive).map(String);
    return { every_ticks: needsEveryTick ? 1 : this.everyTicks, spared };
  }

  private askFor(thrift: Thrift): void {
    const asked = JSON.stringify(thrift);
    if (asked !== this.asked) this.session.askFor(thrift);
    this.asked = asked;
  }
}
