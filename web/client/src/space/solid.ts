// One upright shape in the world: how near a point is to it, and where a ray meets it.
import type { EntityId } from "../api.js";
import type { Form, Piece } from "../declarations.js";
import type { Collider } from "../wire/look.js";
import type { Bounds } from "./bounds.js";
import { type Contact, type Ray, Span } from "./ray.js";
import { clamp, cross, difference, dot, levelLength, moved, unit, type Vec3 } from "./vector.js";
import { cosine, sine, yawFromRadians } from "./yaw.js";

/** A solid as seen from above, from one point. */
export interface Footprint {
  /** To its edge; below zero inside it. */
  gapM: number;
  /** The way out. */
  outX: number;
  outZ: number;
  /** The height of its top at the nearest point. */
  topM: number;
}

export interface Quaternion extends Vec3 {
  w: number;
}

export class Solid {
  readonly form: Form;
  readonly halfX: number;
  readonly halfZ: number;
  readonly height: number;
  /** Of its top, as rise over run. */
  readonly steepness: number;
  private readonly isRound: boolean;
  private readonly sin: number;
  private readonly cos: number;

  constructor(
    { shape, size }: Collider,
    /** The middle of its base. */
    readonly at: Readonly<Vec3>,
    yaw: number,
    /** Scenery has none. */
    readonly entity: EntityId | undefined,
    readonly substance: Piece["kind"] = "solid",
  ) {
    this.form = shape;
    this.isRound = shape !== "box" && shape !== "ramp";
    this.halfX = size[0] / 2;
    this.halfZ = size[this.isRound ? 0 : 2] / 2;
    this.height = size[shape === "ball" ? 0 : 1];
    this.steepness = shape === "ramp" ? this.height / (2 * this.halfZ) : 0;
    this.sin = sine(yaw);
    this.cos = cosine(yaw);
  }

  static ofPiece(piece: Piece): Solid {
    const [x, y, z] = piece.at;
    return new Solid(piece, { x, y, z }, yawFromRadians(piece.yaw), undefined, piece.kind);
  }

  bounds(marginM: number): Bounds {
    const [sin, cos] = this.isRound ? [0, 1] : [Math.abs(this.sin), Math.abs(this.cos)];
    const xM = this.halfX * cos + this.halfZ * sin + marginM;
    const zM = this.halfX * sin + this.halfZ * cos + marginM;
    return [this.at.x - xM, this.at.z - zM, this.at.x + xM, this.at.z + zM];
  }

  /** Of its top, along x and along z. */
  slope(): [number, number] {
    return [this.sin * this.steepness, this.cos * this.steepness];
  }

  /** A ball counts as a cylinder here. */
  footprint(x: number, z: number): Footprint {
    const offset = { x: x - this.at.x, y: 0, z: z - this.at.z };
    const topM = this.at.y + this.height;
    if (this.isRound) {
      const distance = levelLength(offset.x, offset.z);
      const outX = distance > 0 ? offset.x / distance : 1;
      const outZ = distance > 0 ? offset.z / distance : 0;
      return { gapM: distance - this.halfX, outX, outZ, topM };
    }
    const local = this.toLocal(offset);
    const overX = Math.abs(local.x) - this.halfX;
    const overZ = Math.abs(local.z) - this.halfZ;
    const isAtCorner = overX > 0 && overZ > 0;
    const gapM = isAtCorner ? levelLength(overX, overZ) : overX > overZ ? overX : overZ;
    const alongX = (isAtCorner ? overX / gapM : overX > overZ ? 1 : 0) * (local.x < 0 ? -1 : 1);
    const alongZ = (isAtCorner ? overZ / gapM : overX > overZ ? 0 : 1) * (local.z < 0 ? -1 : 1);
    return {
      gapM,
      outX: alongX * this.cos + alongZ * this.sin,
      outZ: alongZ * this.cos - alongX * this.sin,
      topM: topM - clamp(this.halfZ - local.z, 0, 2 * this.halfZ) * this.steepness,
    };
  }

  strike(ray: Ray): Contact | undefined {
    const from = this.toLocal(difference(ray.from, this.middle()));
    const direction = this.toLocal(ray.direction);
    const span = new Span(ray.lengthM);
    const meets =
      span.slab(from.y, direction.y, this.height / 2) &&
      span.slab(from.x, direction.x, this.halfX) &&
      span.slab(from.z, direction.z, this.halfZ) &&
      this.trim(span, from, direction);
    return meets ? { distanceM: span.enter, entity: this.entity } : undefined;
  }

  /** As {@link strike}, for one with a yaw of zero that is turned about its middle. */
  strikeTilted(ray: Ray, { x, y, z, w }: Quaternion): Contact | undefined {
    const size = x * x + y * y + z * z + w * w;
    const scale = size > 0 ? 2 / size : 0;
    const axis = { x: -x, y: -y, z: -z };
    const untilt = (v: Vec3) => moved(v, cross(axis, moved(cross(axis, v), v, w)), scale);
    const middle = this.middle();
    const from = moved(middle, untilt(difference(ray.from, middle)), 1);
    return this.strike({ from, direction: untilt(ray.direction), lengthM: ray.lengthM });
  }

  /** Cuts the part of a ray that is in its box down to the part that is in its form. */
  private trim(span: Span, from: Vec3, direction: Vec3): boolean {
    switch (this.form) {
      case "box":
        return true;
      case "ramp": {
        const top = unit({ x: 0, y: 1, z: -this.steepness });
        return span.cut(dot(from, top), dot(direction, top));
      }
      case "ball":
        return span.round(from, direction, this.halfX);
      default:
        return span.round({ ...from, y: 0 }, { ...direction, y: 0 }, this.halfX);
    }
  }

  private middle(): Vec3 {
    return { x: this.at.x, y: this.at.y + this.height / 2, z: this.at.z };
  }

  private toLocal({ x, y, z }: Vec3): Vec3 {
    return { x: x * this.cos - z * this.sin, y, z: x * this.sin + z * this.cos };
  }
}
