// Reads how a world looks: its scenery, its prefabs' shapes and its events' effects.
import type { Effect, Form, Look, Paint, Part, Piece } from "../declarations.js";
import * as json from "./json.js";

const FORMS = ["box", "ramp", "cylinder", "ball", "cone", "ring"] as const;
const SUBSTANCES = ["solid", "ladder", "water", "decor"] as const;
const SURFACES = ["plain", "concrete", "brick", "wood", "metal", "leaves", "glow"] as const;
const EFFECTS = ["beam", "burst", "text", "sound"] as const;

/** The room that something takes up. A cylinder or a ball is as wide as the first of its size. */
export type Collider = Pick<Piece, "shape" | "size">;

export function readCollider(value: unknown): Collider {
  const { shape, size } = json.object(value);
  return { shape: json.oneOf<Form>(shape ?? "box", FORMS), size: json.triple(size) };
}

export function readPiece(value: unknown): Piece {
  const piece = json.object(value);
  return {
    ...readCollider(piece),
    kind: json.oneOf(piece.kind ?? "solid", SUBSTANCES),
    at: json.triple(piece.at),
    yaw: json.real(piece.yaw ?? 0),
    colour: json.optional(piece.colour, json.text),
    surface: json.oneOf(piece.surface ?? "plain", SURFACES),
  };
}

export function readLook(value: unknown): Look {
  const look = json.object(value);
  return {
    model: json.optional(look.model, json.text),
    models: json.optional(look.models, readModels),
    scale: json.optional(look.scale, json.real),
    colour: json.optional(look.colour, readPaint),
    parts: json.list(look.parts ?? [], readPart),
    label: json.optional(look.label, json.text),
    bar: json.optional(look.bar, json.text),
    animation: json.optional(look.animation, json.text),
    trail: json.optional(look.trail, json.text),
    light: json.optional(look.light, readLight),
  };
}

function readModels(value: unknown): Look["models"] {
  const { by, files } = json.object(value);
  return { by: json.text(by), files: readTexts(files) };
}

function readLight(value: unknown): Look["light"] {
  const light = json.object(value);
  return {
    colour: json.text(light.colour),
    rangeM: json.real(light.range_m),
    intensity: json.real(light.intensity),
    heightM: json.real(light.height_m),
  };
}

function readPart(value: unknown): Part {
  const part = json.object(value);
  return {
    ...readCollider(part),
    at: json.triple(part.at ?? [0, 0, 0]),
    turn: json.triple(part.turn ?? [0, 0, 0]),
    colour: json.optional(part.colour, readPaint),
    glow: json.flag(part.glow),
    opacity: json.real(part.opacity ?? 1),
    held: json.flag(part.held),
    when: json.optional(part.when, json.text),
  };
}

function readPaint(value: unknown): Paint {
  if (typeof value === "string") return value;
  const { by, colours } = json.object(value);
  return { by: json.text(by), colours: readTexts(colours) };
}

function readTexts(value: unknown): Record<string, string> {
  const pairs = Object.entries(json.object(value)).map(([key, of]) => [key, json.text(of)]);
  return Object.fromEntries(pairs);
}

export function readEffect(value: unknown): Effect {
  const effect = json.object(value);
  return {
    kind: json.oneOf(effect.kind, EFFECTS),
    at: json.optional(effect.at, json.text),
    text: json.optional(effect.text, json.text),
    sound: json.optional(effect.sound, json.text),
    colour: json.optional(effect.colour, json.text),
    sizeM: json.optional(effect.size_m, json.real),
    seconds: json.optional(effect.seconds, json.real),
  };
}
