// Control messages: the handshake, and everything else that must arrive once and in order.
import type { CloseReason, EntityId } from "../api.js";
import type { Piece } from "../declarations.js";
import { type Answer, readAnswer, type Request, writeRequest } from "./action.js";
import { BitReader, BitWriter, fromUtf8, MAX_U16, MAX_U32, toUtf8 } from "./bits.js";
import * as json from "./json.js";
import { readPiece } from "./look.js";
import { type Notice, readNotice } from "./streamed.js";
import { readWorld, type WorldMessage } from "./world.js";

export const PROTOCOL_VERSION = 1;

const OPENING = 0;
const MESSAGE = 1;
const RECEIPT = 2;
const CLOSING = 3;
const QUEUED = 4;
/** From a client. */
const FEEDBACK = 4;
const OUTCOME = 5;
/** From a client. */
const THRIFT = 5;
const WORLD = 6;
const SCENERY = 7;
const FAULT = 8;
const VIEW = 9;
const PAUSED = 10;
const GATEWAYS = 11;
const STREAM = 12;

const CLOSE_REASONS: readonly CloseReason[] = [
  "version",
  "malformed",
  "flooding",
  "timeout",
  "full",
  "replaced",
  "stopping",
  "left",
  "refused",
  "login",
  "banned",
  "kicked",
  "unreachable",
];

export interface Hello {
  name: string;
  /** From an earlier welcome, to resume that session. */
  token: string | undefined;
  /** How many of that session's messages the client has had. */
  received: number;
  /** How many connections the client opened before this one. */
  attempt: number;
  login?: string;
  /** Present only if the player has opted out. */
  telemetry?: false;
}

/** What a client volunteers. It is not counted, receipted or sent again. */
export type Feedback =
  { performance: { frame_ms: number; stall_ms: number } } | { moment: { note: string } };

/** Asks for packets only on some ticks, and for the motions of some entities only once a second. */
export interface Thrift {
  every_ticks: number;
  spared: string[];
}

export interface Welcome {
  tick: number;
  avatar: EntityId;
  /** It equals the hello's if that session was resumed. */
  token: string;
  /** How many of this session's actions the server has had. */
  received: number;
  /** How many of this session's messages come before the next that the server sends. */
  sent: number;
  /** Given to a new guest. */
  login?: string;
}

export interface Closed {
  reason: CloseReason;
  detail: string;
}

/** Where else a world can be reached. */
export interface Signposts {
  /** For when this gateway fails. */
  others: readonly string[];
  /** One that is nearer to the avatar. The client is asked to go on there at once. */
  nearer?: string;
}

export type ServerControl =
  | { kind: "scenery"; scenery: readonly Piece[] }
  | { kind: "world"; world: WorldMessage }
  | { kind: "fault"; fault: string | undefined }
  | { kind: "view"; name: string; value: unknown }
  | { kind: "welcome"; welcome: Welcome }
  | { kind: "event"; id: number; source: EntityId; value: Uint8Array }
  | { kind: "outcome"; number: number; answer: Answer }
  | { kind: "closed"; closed: Closed }
  | { kind: "queued"; place: number }
  /** The connection is sound, though the world has no tick to send. */
  | { kind: "paused" }
  | { kind: "stream"; notice: Notice }
  | { kind: "gateways"; signposts: Signposts };

export function encodeHello({
  name,
  token,
  received,
  attempt,
  login,
  telemetry,
}: Hello): Uint8Array {
  // Cutting a string can leave half a surrogate pair, which no server's JSON parser accepts.
  const hello = { name: fromUtf8(toUtf8(name)), token: token ?? null, received, attempt, login };
  return encode(OPENING, PROTOCOL_VERSION, toUtf8(JSON.stringify({ ...hello, telemetry })));
}

export function encodeFeedback(feedback: Feedback): Uint8Array {
  return Uint8Array.of(FEEDBACK, ...toUtf8(JSON.stringify(feedback)));
}

export function encodeThrift(thrift: Thrift): Uint8Array {
  return Uint8Array.of(THRIFT, ...toUtf8(JSON.stringify(thrift)));
}

export function encodeAction(request: Request): Uint8Array {
  const writer = new BitWriter();
  writer.put(MESSAGE, 8);
  writeRequest(request, writer);
  return writer.toBytes();
}

export function encodeReceipt(count: number): Uint8Array {
  return encode(RECEIPT, count);
}

export function encodeGoodbye(): Uint8Array {
  return Uint8Array.of(CLOSING);
}

function encode(kind: number, number: number, rest?: Uint8Array): Uint8Array {
  const writer = new BitWriter();
  writer.put(kind, 8);
  writer.putVarint(number);
  if (rest) writer.putRaw(rest);
  return writer.toBytes();
}

/** Gives nothing for a kind of message that a later version added, which a client skips. */
export function decodeServerControl(bytes: Uint8Array): ServerControl | undefined {
  const reader = new BitReader(bytes);
  switch (reader.get(8)) {
    case SCENERY:
      return { kind: "scenery", scenery: json.list(json.parse(reader.rest()), readPiece) };
    case WORLD:
      return { kind: "world", world: readWorld(json.parse(reader.rest())) };
    case FAULT:
      return { kind: "fault", fault: json.optional(json.parse(reader.rest()), json.text) };
    case VIEW: {
      const { name, value } = json.object(json.parse(reader.rest()));
      return { kind: "view", name: json.text(name), value: value ?? undefined };
    }
    case OPENING:
      return { kind: "welcome", welcome: readWelcome(json.parse(reader.rest())) };
    case MESSAGE:
      return {
        kind: "event",
        id: reader.varint(MAX_U16),
        source: reader.bigVarint(),
        value: reader.rest(),
      };
    case OUTCOME:
      return { kind: "outcome", number: reader.varint(), answer: readAnswer(reader) };
    case CLOSING:
      return { kind: "closed", closed: readClosed(json.parse(reader.rest())) };
    case QUEUED:
      return { kind: "queued", place: reader.varint(MAX_U32) };
    case PAUSED:
      return { kind: "paused" };
    case GATEWAYS:
      return { kind: "gateways", signposts: readSignposts(json.parse(reader.rest())) };
    case STREAM: {
      const notice = readNotice(json.parse(reader.rest()));
      return notice && { kind: "stream", notice };
    }
    default:
      return undefined;
  }
}

function readWelcome(value: unknown): Welcome {
  const welcome = json.object(value);
  return {
    tick: json.whole(welcome.tick, 0, MAX_U32),
    avatar: json.id(welcome.avatar),
    token: json.text(welcome.token),
    received: json.whole(welcome.received),
    sent: json.whole(welcome.sent),
    login: json.optional(welcome.login, json.text),
  };
}

function readSignposts(value: unknown): Signposts {
  const { others, nearer } = json.object(value);
  return {
    others: json.list(others ?? [], json.text),
    nearer: json.optional(nearer, json.text),
  };
}

function readClosed(value: unknown): Closed {
  const closed = json.object(value);
  const reason = CLOSE_REASONS.find((known) => known === json.text(closed.reason)) ?? "unknown";
  return { reason, detail: json.text(closed.detail) };
}
