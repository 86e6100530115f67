// A level picture of pixel art, such as a Tiled map's, drawn as a model of two triangles.
import type { Piece, ZoneFloor } from "@throng/client";
import { type Group, Quaternion, type Vector3 } from "three";
import { ModelBatch } from "../models/batch.js";
import { type DecodedModel, floats, WRAP } from "../models/decoding/decoded.js";
import { Model, soleHold } from "../models/model.js";
import type { Models } from "../models/models.js";

/** Keeps it clear of level ground in the depth buffer. */
const LIFT_M = 0.02;
/** Grass under a floor would grow through it from this far down. */
const PAVING_M = 0.1;
const CORNERS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

export class Floor {
  private readonly batch: ModelBatch;

  constructor(
    private readonly floor: ZoneFloor,
    models: Models,
  ) {
    const model = new Model(sheetOf(floor), (map) => models.holdPicture(map));
    this.batch = new ModelBatch(models, soleHold(model), false);
    this.batch.refresh();
    this.batch.add(0, LIFT_M, 0, 1, new Quaternion());
    this.batch.upload();
  }

  get group(): Group {
    return this.batch.group;
  }

  update(eyeM: Vector3): void {
    const { x, z } = this.group.position.fromArray(this.floor.at).sub(eyeM);
    const [widthM, depthM] = this.floor.sizeM;
    this.batch.needAt(Math.hypot(Math.max(x, -x - widthM, 0), Math.max(z, -z - depthM, 0)));
  }

  dispose(): void {
    this.batch.dispose();
  }
}

/** What keeps the grass off a floor. */
export function pavingOf({ at: [x, y, z], sizeM: [widthM, depthM] }: ZoneFloor): Piece {
  return {
    shape: "box",
    kind: "decor",
    surface: "plain",
    at: [x + widthM / 2, y, z + depthM / 2],
    size: [widthM, PAVING_M, depthM],
    yaw: 0,
  };
}

function sheetOf({ image, sizeM: [widthM, depthM] }: ZoneFloor): DecodedModel {
  const wraps = [WRAP.clamp, WRAP.clamp] as const;
  const eachCorner = (width: number, of: (corner: number[]) => number[]) =>
    floats(CORNERS.flatMap(of), width);
  const surface = {
    finish: {
      maps: { colourMap: { path: image, wraps, isCrisp: true, isColour: true } },
      glow: [0, 0, 0],
      roughness: 1,
      cutoff: 0.5,
      isBlended: false,
      isTwoSided: false,
      isLit: true,
    },
    indices: new Uint32Array([0, 2, 1, 1, 2, 3]),
    attributes: {
      position: eachCorner(3, ([across, down]) => [across * widthM, 0, down * depthM]),
      normal: eachCorner(3, () => [0, 1, 0]),
      uv: eachCorner(2, (corner) => corner),
      paint: eachCorner(4, () => [1, 1, 1, 1]),
    },
  };
  return { surfaces: [surface], least: [0, 0, 0], greatest: [widthM, 0, depthM] };
}
