// Reads the vectors, and writes values as the same text that they use.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { expect, inject } from "vitest";
import type { Fields, Pose, Value, Vec3 } from "../../src/api.js";
import type { Body } from "../../src/space/body.js";
import type { Contact } from "../../src/space/ray.js";
import { Scene } from "../../src/space/scene.js";
import { Solid } from "../../src/space/solid.js";
import { Heightfield } from "../../src/space/terrain.js";
import { yawFromRadians } from "../../src/space/yaw.js";
import type { Input } from "../../src/wire/input.js";
import { readPiece } from "../../src/wire/look.js";
import type { Motion } from "../../src/wire/motion.js";

export const vectors = JSON.parse(readFileSync(inject("vectorsPath"), "utf8"));

/** As `toEqual`, which is too slow to call for every step of a run. */
export function expectEqual(actual: unknown, expected: unknown, place: string): void {
  if (!isDeepStrictEqual(actual, expected)) expect(actual, place).toEqual(expected);
}

export function fromHex(hex: string): Uint8Array<ArrayBuffer> {
  return new Uint8Array(Buffer.from(hex, "hex"));
}

export function toHex(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("hex");
}

export function fromPatterns(patterns: string): number[] {
  return patterns.split(" ").map((pattern) => Buffer.from(pattern, "hex").readDoubleBE());
}

export function toPatterns(...floats: number[]): string {
  const buffer = Buffer.alloc(8);
  const toPattern = (float: number) => buffer.toString("hex", 0, buffer.writeDoubleBE(float));
  return floats.map(toPattern).join(" ");
}

export function vectorFrom(patterns: string): Vec3 {
  const [x, y, z] = fromPatterns(patterns);
  return { x, y, z };
}

export function vectorText(vector: Vec3 | undefined): string | null {
  return vector ? toPatterns(vector.x, vector.y, vector.z) : null;
}

export function poseText(pose: Pose | undefined): string | null {
  return pose ? toPatterns(pose.x, pose.y, pose.z, pose.yaw) : null;
}

export function contactJson(contact: Contact | undefined): unknown {
  return contact ? [toPatterns(contact.distanceM), contact.entity?.toString() ?? null] : null;
}

export function stepJson(body: Body): unknown {
  const { x, y, z, vx, vy, vz, yaw, grounded, support, crouched, dashWaitTicks, heading } = body;
  const rest = [yaw, grounded, support, crouched, dashWaitTicks, heading];
  return [toPatterns(x, y, z, vx, vy, vz), rest];
}

export function terrainFrom(vector: { terrain: string; hash?: string }): Heightfield {
  return new Heightfield(fromHex(vector.terrain), vector.hash ?? "");
}

export function sceneFrom(vector: { terrain: string; scenery: unknown[] }): Scene {
  return new Scene(terrainFrom(vector), vector.scenery.map(readPiece));
}

export function changeStatic(scene: Scene, [id, json]: [string, unknown]): void {
  if (!json) return scene.set(BigInt(id), undefined);
  const piece = readPiece(json);
  const [x, y, z] = piece.at;
  scene.set(BigInt(id), new Solid(piece, { x, y, z }, yawFromRadians(piece.yaw), BigInt(id)));
}

export function inputFrom([yaw, forward, right, pitch, buttons]: number[]): Input {
  return { yaw, forward, right, pitch, buttons };
}

export const MOTION_KEYS = ["x", "y", "z", "vx", "vy", "vz", "yaw", "path", "ageTicks"] as const;

export function motionNumbers(motion: Motion): number[] {
  return MOTION_KEYS.map((key) => motion[key]);
}

export function mapValues<A, B>(object: Record<string, A>, map: (a: A) => B): Record<string, B> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));
}

export function valueText(value: Value = null): unknown {
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "number") return `number:${toPatterns(value)}`;
  if (typeof value !== "object") return `${typeof value}:${value}`;
  if (value instanceof Map) return { $map: valueText([...value]) };
  return Array.isArray(value) ? value.map(valueText) : mapValues(value as Fields, valueText);
}

export function fieldsFrom(json: Record<string, unknown>): Fields {
  return mapValues(json, valueFrom);
}

function valueFrom(json: unknown): Value {
  if (json === null || typeof json === "boolean") return json;
  if (Array.isArray(json)) return json.map(valueFrom);
  if (typeof json !== "string") {
    const fields = fieldsFrom(json as Record<string, unknown>);
    return fields.$map ? new Map(fields.$map as [Value, Value][]) : fields;
  }
  const [type, text] = json.split(/:(.*)/s);
  return type === "number" ? fromPatterns(text)[0] : type === "bigint" ? BigInt(text) : text;
}

/** The message of what `action` throws, or null. */
export function errorOf(action: () => void): string | null {
  try {
    action();
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}
