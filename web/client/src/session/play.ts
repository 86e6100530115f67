// One connection's time in the world: state packets in, input packets out.
import type { Entity, EntityId, WorldInfo } from "../api.js";
import type { Piece } from "../declarations.js";
import type { Streaming } from "../land/streaming.js";
import { bodyFrom } from "../space/body.js";
import { type Bounds, distanceToM } from "../space/bounds.js";
import { Motor } from "../space/motor/motor.js";
import { newPose, Reckoner } from "../space/reckoning.js";
import { Scene } from "../space/scene.js";
import { Solid } from "../space/solid.js";
import type { Ground, Heightfield } from "../space/terrain.js";
import { yawFromRadians, yawToRadians } from "../space/yaw.js";
import { Malformed, signExtend, Undeclared } from "../wire/bits.js";
import type { Welcome } from "../wire/control.js";
import { type Ack, ackAfter, type Input, type InputPacket, patienceTicks } from "../wire/input.js";
import { type Own, PacketReader } from "../wire/packet.js";
import type { MotorState } from "../wire/state.js";
import { publicWorld, type WorldMessage } from "../wire/world.js";
import { Clock } from "./clock.js";
import type { Companion } from "./companion.js";
import type { SessionEvent } from "./event.js";
import type { Intent } from "./intent.js";
import { Mirror } from "./mirror.js";
import { Prediction } from "./prediction.js";
import type { Tally } from "./stats.js";

/** A correction up to this long is not counted as one. */
const NOTICEABLE_M = 0.01;
const SEND_TIMES = 256;
/** A packet moves this many static entities into the scene or out, and leaves the rest for later. */
const STATICS_AT_ONCE = 16;

/** The parts of a session that outlive a connection. */
export interface Lasting {
  readonly intent: Intent;
  readonly stats: Tally;
  readonly entities: Map<EntityId, Entity>;
  readonly events: SessionEvent[];
  readonly scenery: readonly Piece[];
  readonly streaming: Streaming;
  readonly companion: Companion | undefined;
}

export class Play {
  world: WorldInfo;
  motor: Motor;
  prediction: Prediction | undefined;
  newestTick = 0;
  readonly avatar: EntityId;
  readonly mirror: Mirror;
  readonly clock: Clock;
  /** Ticks here count from this one, the welcome's, so they never wrap. */
  readonly origin: number;
  private readonly intent: Intent;
  private readonly stats: Tally;
  /** Of every packet that was read. */
  private heard: Ack | undefined;
  /** Of those that were understood whole. */
  private ack: Ack | undefined;
  private ownState: MotorState | undefined;
  /** The first tick that this connection gave an input for. */
  private firstInput: number | undefined;
  private isFollowingStatics = false;
  private confirmedTick = 0;
  private sequence = 0;
  private lastSent = -Infinity;
  private lastSentTick = -Infinity;
  private readonly packetSentAt = new Array<number | undefined>(SEND_TIMES);
  private readonly inputSentAt = new Float64Array(SEND_TIMES);

  constructor(
    welcome: Welcome,
    public info: WorldMessage,
    private readonly terrain: Ground,
    /** The terrain, unless that is endless. */
    private readonly grid: Heightfield | undefined,
    private readonly lasting: Lasting,
  ) {
    const reckoner = new Reckoner(info.tickRate, info.motor.gravityMPerS2, terrain);
    this.world = publicWorld(info, grid, lasting.scenery);
    this.motor = new Motor(info, this.newScene());
    this.avatar = welcome.avatar;
    this.mirror = new Mirror(info.schema, this.avatar, reckoner, lasting.entities, lasting.events);
    this.clock = new Clock(info.tickRate);
    this.origin = welcome.tick;
    this.intent = lasting.intent;
    this.stats = lasting.stats;
  }

  reload(info: WorldMessage): void {
    const { components, prefabs } = this.info.schema;
    const { schema } = info;
    if (schema.components.length < components.length || schema.prefabs.length < prefabs.length) {
      throw new Malformed("a reloaded schema lacks ids that the last one had");
    }
    const isSameMap = this.world.scenery === this.lasting.scenery;
    this.info = info;
    this.world = publicWorld(info, this.grid, this.lasting.scenery);
    this.motor = new Motor(info, isSameMap ? this.motor.scene : this.newScene());
    this.mirror.reload(schema);
    this.followStatics(isSameMap ? STATICS_AT_ONCE : Infinity);
  }

  private get batchTicks(): number {
    return this.lasting.companion?.batchTicks ?? 1;
  }

  /** Whether the avatar has all that it needs to move. */
  get isReady(): boolean {
    const { prediction } = this;
    return !!prediction && !prediction.isHeldUp && this.motor.scene.isReady(prediction.body);
  }

  /** Static entities that stand on the ground follow it when it loads or changes. */
  *reseatStatics(bounds: Bounds): Generator<void> {
    const pose = newPose();
    for (const mirrored of this.mirror.slots) {
      if (!mirrored?.isStatic) continue;
      const { x, z } = mirrored.track.reckoned(this.newestTick, pose);
      if (distanceToM(bounds, x, z) === 0) this.followStatic(mirrored.entity.id);
      yield;
    }
  }

  private newScene(): Scene {
    return new Scene(this.terrain, this.lasting.scenery, this.lasting.streaming.zoning.layers);
  }

  /** A packet that a newer one overtook is treated as lost, so stale news never undoes fresh. */
  handlePacket(now: number, bytes: Uint8Array): void {
    const packet = new PacketReader(bytes, this.world.tickRate);
    const heard = ackAfter(this.heard, packet.sequence);
    if (!heard) return;
    this.stats.countPacket(this.heard ? (heard.newest - this.heard.newest - 1) & 0xffff : 0);
    this.heard = heard;
    this.newestTick += signExtend(packet.tick - (this.origin + this.newestTick), 16);
    if (packet.own) this.handleOwn(now, packet.own);
    this.mirror.beginPacket(this.newestTick, this.clock.drawnTick(now));
    try {
      packet.readRecords(this.mirror);
      this.ack = ackAfter(this.ack, packet.sequence) ?? ackAfter(undefined, packet.sequence);
    } catch (error) {
      // It overtook a reloaded schema. It goes unacknowledged, so its news comes again.
      if (!(error instanceof Undeclared)) throw error;
    }
    this.followStatics(STATICS_AT_ONCE);
  }

  private followStatics(atOnce: number): void {
    const { changedStatics } = this.mirror;
    for (const id of changedStatics) {
      if (atOnce-- === 0) break;
      this.followStatic(id);
    }
    if (changedStatics.size === 0 || this.isFollowingStatics) return;
    this.isFollowingStatics = true;
    this.lasting.streaming.chores.add(this.followOtherStatics());
  }

  private *followOtherStatics(): Generator<void> {
    for (const id of this.mirror.changedStatics) yield this.followStatic(id);
    this.isFollowingStatics = false;
  }

  /** A static entity lies on the grid of a motion, so the motor has it exactly where the sim does. */
  private followStatic(id: EntityId): void {
    const mirrored = this.mirror.get(id);
    const collider = mirrored?.isStatic && !mirrored.isIntangible && mirrored.prefab.collider;
    const pose = collider && mirrored.track.reckoned(this.newestTick, newPose());
    const solid = pose ? new Solid(collider, pose, yawFromRadians(pose.yaw), id) : undefined;
    this.motor.scene.set(id, solid);
    this.mirror.changedStatics.delete(id);
  }

  private handleOwn(now: number, own: Own): void {
    this.clock.observeArrival(now, this.newestTick);
    // An echo of a packet from before the welcome has no time to go with it.
    const sent = own.echo && this.packetSentAt[own.echo.sequence];
    if (own.echo && sent !== undefined) {
      const deadline = sent + own.echo.earlyMs / 1000;
      // On a lossy link the next packet's copy of a lost input is then still in time.
      const earlyTicks = this.batchTicks - 1 + Number(this.stats.loss > 0.01);
      this.clock.observeDeadline(now, this.newestTick, deadline, earlyTicks);
      this.stats.countRoundTrip(now - deadline);
    }
    if (own.state && this.ownState && own.state.turns !== this.ownState.turns) {
      this.intent.turn(own.state.heading);
      this.lasting.events.push(["turn", yawToRadians(own.state.heading)]);
    }
    this.ownState = own.state ?? this.ownState;
    if (!this.ownState) return;
    const tick = this.newestTick - own.lagTicks;
    const truth = bodyFrom(this.ownState, this.terrain);
    this.prediction ??= new Prediction(truth, tick);
    const inputTick = this.clock.inputTick(now) ?? 0;
    const movedM = this.prediction.reconcile(this.motor, inputTick, tick, truth);
    if (this.firstInput === undefined) return;
    if (movedM > NOTICEABLE_M) this.stats.countCorrection(movedM);
    if (!own.idle && tick >= this.firstInput && tick > this.confirmedTick) {
      // After a wait the sim steps several inputs at once; the oldest waited longest.
      const patience = patienceTicks(this.world.tickRate);
      const oldest = Math.max(this.confirmedTick + 1, tick - patience, this.firstInput);
      this.stats.countConfirmation(now - this.inputSentAt[oldest & (SEND_TIMES - 1)]);
    }
    this.confirmedTick = Math.max(this.confirmedTick, tick);
  }

  /** When {@link pollPacket} next has something to send. */
  nextPacketAt(now: number): number {
    const { tickS } = this.clock;
    const inputTick = this.clock.inputTick(now);
    if (!this.prediction || inputTick === undefined) return this.lastSent + tickS;
    const due = now + (this.prediction.tick + 1 - inputTick) * tickS;
    return Math.min(due, this.lastSent + (this.batchTicks + 1) * tickS);
  }

  pollPacket(now: number): InputPacket | undefined {
    const { batchTicks } = this;
    const hasStepped = this.sample(now);
    const tick = this.prediction?.tick ?? 0;
    if (hasStepped) this.lasting.companion?.stepped(this, now);
    if (!hasStepped || tick < this.lastSentTick + batchTicks) {
      // An input that is due a hair from now rounds to now, which would send without end.
      const soonest = this.lastSent + batchTicks * this.clock.tickS;
      if (now < Math.max(this.nextPacketAt(now), soonest)) return undefined;
    }
    if (hasStepped) this.lastSentTick = tick;
    this.sequence = (this.sequence + 1) % SEND_TIMES;
    this.packetSentAt[this.sequence] = now;
    this.lastSent = now;
    return {
      sequence: this.sequence,
      ack: this.ack,
      lastTick: (this.origin + tick) & 0xffff,
      inputs: this.prediction?.inputsToSend() ?? [],
    };
  }

  /** Steps the avatar for every tick that has come due, and says whether there was one. */
  private sample(now: number): boolean {
    const { prediction } = this;
    const inputTick = this.clock.inputTick(now);
    if (!prediction || inputTick === undefined) return false;
    const due = Math.floor(inputTick);
    if (due <= prediction.tick) return false;
    // The server no longer waits for older inputs, so a long pause is never replayed.
    const isOverdue = due - prediction.tick > patienceTicks(this.world.tickRate);
    if (this.firstInput === undefined || isOverdue) {
      prediction.skipTo(due - 1);
      this.firstInput = due;
    }
    const input = this.input();
    while (prediction.tick < due) {
      prediction.step(this.motor, input);
      this.inputSentAt[prediction.tick & (SEND_TIMES - 1)] = now;
    }
    this.intent.markSampled();
    return true;
  }

  /** The controls as they are now. */
  input(): Input {
    const entered = this.mirror.get(this.avatar)?.track.reckoned(this.newestTick, newPose());
    return this.intent.input(yawFromRadians(entered?.yaw ?? 0));
  }
}
