// The client's copy of what it can see.
import type { Entity, EntityId, Fields } from "../api.js";
import type { Reckoner } from "../space/reckoning.js";
import type { Motion } from "../wire/motion.js";
import type { Entry, RecordSink } from "../wire/packet.js";
import { type Cost, lookUp, type Schema } from "../wire/schema.js";
import { decodeStamped } from "../wire/values.js";
import { emitted, type SessionEvent } from "./event.js";
import { Mirrored } from "./mirrored.js";
import { Purse } from "./purse.js";
import { Track } from "./track.js";

/** News of an empty slot is skipped: its entry was lost, and will come again complete. */
export class Mirror implements RecordSink {
  readonly slots: (Mirrored | undefined)[] = [];
  /** Static entities that have come, gone or changed, for the motor's scene to follow. */
  readonly changedStatics = new Set<EntityId>();
  private readonly byId = new Map<EntityId, Mirrored>();
  private readonly purse = new Purse();
  private tick = 0;
  private drawnTick = 0;

  constructor(
    private schema: Schema,
    private readonly avatar: EntityId,
    private readonly reckoner: Reckoner,
    private readonly entities: Map<EntityId, Entity>,
    private readonly events: SessionEvent[],
  ) {}

  get(id: EntityId): Mirrored | undefined {
    return this.byId.get(id);
  }

  /** Takes a schema that has every id of the last. */
  reload(schema: Schema): void {
    this.schema = schema;
    for (const mirrored of this.byId.values()) {
      this.noteIfStatic(mirrored);
      mirrored.reload(schema);
      this.noteIfStatic(mirrored);
    }
  }

  /** Sets the ticks that records are applied at: their packet's, and the one on the screen. */
  beginPacket(tick: number, drawnTick: number): void {
    this.tick = tick;
    this.drawnTick = drawnTick;
  }

  move(slot: number, motion: Motion): void {
    const mirrored = this.slots[slot];
    if (!mirrored) return;
    mirrored.track.push(this.drawnTick, this.tick, motion);
    this.noteIfStatic(mirrored);
  }

  enter(slot: number, motion: Motion, entry: Entry): void {
    lookUp(this.schema.prefabs, entry.prefab);
    const components: (Fields | undefined)[] = [];
    for (const [id, value] of entry.components) components[id] = this.decode(entry.id, id, value);
    const known = this.byId.get(entry.id);
    if (known) this.slots[known.slot] = undefined;
    this.exit(slot);
    if (known) {
      known.track.push(this.drawnTick, this.tick, motion);
      known.values.forEach((_, id) => components[id] ?? this.change(known, id, undefined));
      components.forEach((fields, id) => this.change(known, id, fields));
    }
    const mirrored = known ?? this.create(entry, motion, components);
    mirrored.slot = slot;
    while (this.slots.length < slot) this.slots.push(undefined);
    this.slots[slot] = mirrored;
    this.noteIfStatic(mirrored);
  }

  exit(slot: number): void {
    const mirrored = this.slots[slot];
    if (!mirrored) return;
    const { entity } = mirrored;
    this.slots[slot] = undefined;
    this.byId.delete(entity.id);
    this.entities.delete(entity.id);
    this.noteIfStatic(mirrored);
    this.events.push(["exit", entity]);
  }

  event(slot: number, event: number, value: Uint8Array): void {
    const source = this.slots[slot]?.entity;
    if (source) this.events.push(emitted(this.schema, event, source.id, value));
  }

  component(slot: number, component: number, value: Uint8Array | undefined): void {
    const mirrored = this.slots[slot];
    if (!mirrored) return;
    this.change(mirrored, component, this.decode(mirrored.entity.id, component, value));
    this.noteIfStatic(mirrored);
  }

  clear(): void {
    for (const slot of this.slots.keys()) this.exit(slot);
  }

  canPay({ component, field, amount }: Cost): boolean {
    const had = this.get(this.avatar)?.values[component]?.[field];
    return typeof had === "number" && had >= amount;
  }

  pay(number: number, cost: Cost): void {
    this.purse.owe(number, cost);
    this.showPurse(cost.component);
  }

  refund(number: number): void {
    const component = this.purse.forgive(number);
    if (component !== undefined) this.showPurse(component);
  }

  private showPurse(component: number): void {
    const [avatar, fields] = [this.get(this.avatar), this.purse.shown(component)];
    if (avatar && fields) this.change(avatar, component, fields);
  }

  private create(
    { id, prefab }: Entry,
    motion: Motion,
    components: (Fields | undefined)[],
  ): Mirrored {
    const track = new Track(this.reckoner, this.tick, motion);
    const mirrored = new Mirrored(id, prefab, this.schema, track);
    components.forEach((fields, component) => mirrored.set(component, fields));
    this.byId.set(id, mirrored);
    this.entities.set(id, mirrored.entity);
    this.events.push(["enter", mirrored.entity]);
    return mirrored;
  }

  private decode(id: EntityId, component: number, value?: Uint8Array): Fields | undefined {
    const shape = lookUp(this.schema.components, component).declared;
    const news = value && decodeStamped(shape, value);
    return id === this.avatar ? this.purse.receive(component, news) : news?.fields;
  }

  private change(mirrored: Mirrored, component: number, fields: Fields | undefined): void {
    if (!mirrored.set(component, fields)) return;
    this.events.push(["change", mirrored.entity, this.schema.components[component].declared.name]);
  }

  private noteIfStatic(mirrored: Mirrored): void {
    if (mirrored.isStatic) this.changedStatics.add(mirrored.entity.id);
  }
}
