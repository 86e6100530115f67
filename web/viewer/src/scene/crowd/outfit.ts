// What is drawn for a prefab, with the defaults for whatever its look leaves out.
import type { Look, Part, Prefab } from "@throng/client";
import { Color, Euler, Quaternion, Vector3 } from "three";
import { walks } from "../../world/entities.js";
import type { Model } from "../models/model.js";
import { hash } from "../noise.js";
import { colliderSize } from "../shapes/forms.js";

export const FIGURE_HEIGHT_M = 1.8;
const STAND_IN = { sizeM: [0.6, 0.6, 0.6], opacity: 0.55 } as const;
/** A model seldom fills the box about it. */
const MODEL_FOOTPRINT_SHARE = 0.7;

export interface Fitting {
  readonly part: Part;
  readonly middleM: Vector3;
  readonly turn: Quaternion;
}

export class Outfit {
  readonly look: Look;
  readonly isFigure: boolean;
  /** A bare walker's figure is as tall as its collider. Any other has a scale of 1. */
  readonly figureScale: number;
  /** The asset that it is drawn with, if any. */
  readonly modelPath: string | undefined;
  /** That asset, once it has loaded. */
  model: Model | undefined;
  fittings: readonly Fitting[] = [];
  /** For parts that nothing else paints. */
  readonly colour: string;
  heightM = 0;
  /** Half the width and depth of what casts a shadow: zero if nothing does. */
  readonly footprintM = new Vector3();
  /** A sphere about the base that takes in all of it, however it is turned. */
  boundM = 0;

  constructor(
    readonly prefab: Prefab,
    /** The mean colour of its model. */
    private readonly standInColour?: string,
  ) {
    const { look, body, name, collider } = prefab;
    this.look = look;
    this.isFigure = look.model === "figure" || (isBare(look) && walks(prefab));
    const isFitted = isBare(look) && body === "walker" && collider;
    this.figureScale = isFitted ? colliderSize(collider)[1] / FIGURE_HEIGHT_M : 1;
    this.modelPath = this.isFigure ? undefined : look.model;
    this.colour = colourFromName(name);
    this.wear(undefined);
  }

  /** Takes its measure anew. Without its model, it has a translucent stand-in for it. */
  wear(model: Model | undefined): void {
    const { look, prefab, isFigure } = this;
    const parts = isBare(look) && !isFigure ? colliderParts(prefab) : [...look.parts];
    if (this.modelPath !== undefined && !model) {
      const part = colliderParts(prefab)[0] ?? plainPart("ball", STAND_IN.sizeM);
      parts.push({ ...part, colour: this.standInColour, opacity: STAND_IN.opacity });
    }
    this.model = model;
    this.fittings = parts.map(fit);
    this.heightM = this.boundM = isFigure ? FIGURE_HEIGHT_M * this.figureScale : 0;
    this.footprintM.set(0, 0, 0);
    if (model) this.measureModel(model);
    for (const fitting of this.fittings) this.measurePart(fitting);
  }

  private measureModel({ boundsM, reachM, isPlaceholder }: Model): void {
    const scale = isPlaceholder ? 1 : (this.look.scale ?? 1);
    this.heightM = Math.max(boundsM.max.y, 0) * scale;
    this.boundM = reachM * scale;
    boundsM.getSize(this.footprintM).multiplyScalar((scale * MODEL_FOOTPRINT_SHARE) / 2);
  }

  private measurePart({ part, middleM, turn }: Fitting): void {
    const halfM = halfExtentM(part, turn);
    this.boundM = Math.max(this.boundM, middleM.length() + halfM.length());
    if (this.isFigure && part.held) return;
    this.heightM = Math.max(this.heightM, middleM.y + halfM.y);
    const casts = !part.glow && part.opacity === 1 && part.shape !== "ring";
    if (casts) this.footprintM.max(halfM.add(absolute(middleM.clone())));
  }
}

/** A rough likeness of a figure, for where a real one cannot be drawn. */
export function figureStandIn(scale: number): Fitting[] {
  const trunk = plainPart("cylinder", [0.5 * scale, 1.42 * scale, 0.35 * scale]);
  const head = plainPart("ball", [0.38 * scale, 0.38 * scale, 0.38 * scale]);
  return [fit(trunk), fit({ ...head, at: [0, 1.42 * scale, 0] })];
}

function isBare({ model, parts }: Look): boolean {
  return model === undefined && parts.length === 0;
}

function colliderParts({ collider, body }: Prefab): Part[] {
  return !collider || body === "trigger" ? [] : [plainPart(collider.shape, colliderSize(collider))];
}

function plainPart(shape: Part["shape"], size: Part["size"]): Part {
  return { shape, size, at: [0, 0, 0], turn: [0, 0, 0], glow: false, opacity: 1, held: false };
}

function fit(part: Part): Fitting {
  const middleM = new Vector3(...part.at);
  middleM.y += part.size[1] / 2;
  // The order names the last turn first.
  return { part, middleM, turn: new Quaternion().setFromEuler(new Euler(...part.turn, "YZX")) };
}

/** Half of the upright box about a turned part. */
export function halfExtentM({ size }: Part, turn: Quaternion): Vector3 {
  const halfM = new Vector3();
  size.forEach((sizeM, axis) => {
    halfM.add(absolute(new Vector3().setComponent(axis, sizeM / 2).applyQuaternion(turn)));
  });
  return halfM;
}

function absolute(vector: Vector3): Vector3 {
  return vector.max(vector.clone().negate());
}

export function colourFromName(name: string): string {
  const hue = [...name].reduce((sum, letter) => hash(sum * 2 ** 31, letter.charCodeAt(0), 0), 0);
  return `#${new Color().setHSL(hue, 0.6, 0.3).getHexString()}`;
}
