// Actions: a player's request, and the server's answer.
import type { EntityId, Outcome, RefusalReason, Vec3 } from "../api.js";
import type { BitReader, BitWriter } from "./bits.js";
import { writePosition } from "./position.js";

/** In the order of their codes, which start at 1. */
const REASONS: readonly RefusalReason[] = [
  "invalid",
  "rate",
  "range",
  "target",
  "cooldown",
  "cost",
  "rules",
  "fault",
  "unsaved",
  "lost",
];

const FINE_TICKS = 256;
const lenientDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

export interface Request {
  /** How many of the session's actions came before it. */
  number: number;
  action: number;
  /** The moment of the sender's own prediction, as a {@link fineTick}. */
  tick: number;
  aim: Aim | undefined;
  value: Uint8Array;
}

/** What the sender's screen showed. Angles are in 65,536ths of a turn. */
export interface Aim {
  yaw: number;
  pitch: number;
  /** The moment at which other entities were drawn, as a {@link fineTick}. */
  drawnTick: number;
  /** The entity under the crosshair, as it was drawn. */
  target: { id: EntityId; position: Vec3; yaw: number } | undefined;
}

/** An outcome whose result is still encoded. */
export type Answer = Outcome<Uint8Array>;
export type Refusal = Extract<Outcome, { ok: false }>;

export function refusal(reason: RefusalReason, detail: string): Refusal {
  return { ok: false, reason, detail };
}

/** The moment `ticks` after `origin`, in 256ths of a tick and wrapped to 32 bits. */
export function fineTick(origin: number, ticks: number): number {
  return (origin * FINE_TICKS + Math.floor(ticks * FINE_TICKS)) >>> 0;
}

/** How many ticks lie between two moments that {@link fineTick} gave. */
export function ticksBetween(earlier: number, later: number): number {
  return ((later - earlier) | 0) / FINE_TICKS;
}

export function writeRequest(request: Request, writer: BitWriter): void {
  writer.putVarint(request.number);
  writer.putVarint(request.action);
  writer.put(request.tick, 32);
  writer.putFlag(request.aim !== undefined);
  if (request.aim) writeAim(request.aim, writer);
  writer.putRaw(request.value);
}

function writeAim({ yaw, pitch, drawnTick, target }: Aim, writer: BitWriter): void {
  writer.put(yaw, 16);
  writer.put(pitch & 0xffff, 16);
  writer.put(drawnTick, 32);
  writer.putVarint(target?.id ?? 0);
  if (!target) return;
  writePosition(target.position, writer);
  writer.put(target.yaw, 16);
}

export function readAnswer(reader: BitReader): Answer {
  const code = reader.get(8);
  if (code === 0) return { ok: true, result: reader.rest() };
  return refusal(REASONS.at(code - 1) ?? "unknown", lenientDecoder.decode(reader.rest()));
}
