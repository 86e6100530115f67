// Draws every object of one kind: as a model, or as the parts of a prefab's look merged into one.
import type { ObjectKind, Prefab } from "@throng/client";
import {
  type BufferGeometry,
  Float32BufferAttribute,
  Group,
  type Material,
  Matrix4,
  type Object3D,
  type Quaternion,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { type Fitting, Outfit } from "../../crowd/outfit.js";
import { Instances } from "../../instances.js";
import { ModelBatch } from "../../models/batch.js";
import type { Models } from "../../models/models.js";
import { DRAW_ORDER } from "../../shading.js";
import { formGeometry } from "../../shapes/forms.js";
import { colourFrom } from "../../shapes/solid.js";

/** A look that spans more pixels than this has its fine shapes. */
const FINE_PX = 90;

/** model.glsl takes this tint as none, and lets the avatar show through what has it. */
const YIELDING = -1;

/** In each frame it is begun, added to and uploaded. */
export interface Stand {
  readonly group: Object3D;
  /** A sphere about an object's base that takes in all of it. */
  readonly reachM: number;
  begin(): void;
  /** `at` is from the eye, and `share` is of the kind's full size. */
  add(at: Vector3, turn: Quaternion, share: number, sizePx: number, casts: boolean): void;
  /** Says how far off the nearest one is. */
  upload(nearestM: number): void;
  dispose(): void;
}

export function standOf(
  kind: ObjectKind,
  prefab: Prefab | undefined,
  models: Models,
  material: Material,
): Stand {
  if (kind.model !== undefined) return new ModelStand(models, kind.model, kind.scale);
  const { name, collider } = kind;
  const outfit = new Outfit(prefab ?? { name, collider, body: "static", look: { parts: [] } });
  const { model, scale = 1 } = outfit.look;
  if (model === undefined || outfit.isFigure) return new LookStand(outfit, kind.scale, material);
  return new ModelStand(models, model, kind.scale * scale);
}

class ModelStand implements Stand {
  readonly group = new Group();
  /** Those that cast no shadow, and those that do. */
  private readonly batches: ModelBatch[];

  constructor(
    models: Models,
    path: string,
    private readonly scale: number,
  ) {
    this.batches = [false, true].map((casts) => new ModelBatch(models, path, casts));
    this.group.add(...this.batches.map(({ group }) => group));
  }

  get reachM(): number {
    const { model } = this.batches[0];
    return model ? model.reachM * (model.isPlaceholder ? 1 : this.scale) : 0;
  }

  begin(): void {
    for (const batch of this.batches) {
      batch.refresh();
      batch.clear();
    }
  }

  add(at: Vector3, turn: Quaternion, share: number, _sizePx: number, casts: boolean): void {
    this.batches[Number(casts)].add(
      at.x,
      at.y,
      at.z,
      this.scale * share,
      turn,
      undefined,
      YIELDING,
    );
  }

  upload(nearestM: number): void {
    this.batches[0].needAt(nearestM);
    for (const batch of this.batches) batch.upload();
  }

  dispose(): void {
    for (const batch of this.batches) batch.dispose();
  }
}

class LookStand implements Stand {
  readonly group = new Group();
  readonly reachM: number;
  /** Coarse ones that cast no shadow, coarse ones that do, and fine ones. */
  private readonly batches: Instances[] = [];
  private readonly traits = new Float32Array(4);

  constructor(
    outfit: Outfit,
    private readonly scale: number,
    material: Material,
  ) {
    // With no entity there are no fields, so no part that depends on one is worn.
    const fittings = outfit.fittings.filter(({ part }) => !part.when && part.opacity > 0.5);
    this.reachM = fittings.length > 0 ? outfit.boundM * scale : 0;
    if (fittings.length === 0) return;
    const [coarse, fine] = [false, true].map((isFine) =>
      mergeGeometries(fittings.map((fitting) => shapeOf(fitting, outfit, isFine))),
    );
    for (const shape of [coarse, coarse.clone(), fine]) {
      const batch = new Instances(shape, material, DRAW_ORDER.figures, ["turn"]);
      batch.mesh.castShadow = this.batches.length > 0;
      this.batches.push(batch);
      this.group.add(batch.mesh);
    }
  }

  begin(): void {
    for (const batch of this.batches) batch.clear();
  }

  add(at: Vector3, turn: Quaternion, share: number, sizePx: number, casts: boolean): void {
    turn.toArray(this.traits);
    const batch = this.batches[sizePx > FINE_PX ? 2 : Number(casts)];
    batch.add(at.x, at.y, at.z, this.scale * share, this.traits);
  }

  upload(): void {
    for (const batch of this.batches) batch.upload();
  }

  dispose(): void {
    for (const batch of this.batches) batch.dispose();
  }
}

function shapeOf(
  { part, middleM, turn }: Fitting,
  outfit: Outfit,
  isFine: boolean,
): BufferGeometry {
  const shape = formGeometry(part.shape, isFine);
  const { position, mould } = shape.attributes;
  const paints = [part.colour, outfit.look.colour];
  const colour = colourFrom(paints.find((paint) => typeof paint === "string") ?? outfit.colour);
  const paint = new Float32BufferAttribute(position.count * 4, 4);
  for (let at = 0; at < position.count; at++) {
    const inset = 1 - 0.3 * mould.getY(at);
    position.setX(at, position.getX(at) * inset).setZ(at, position.getZ(at) * inset);
    paint.setXYZW(at, colour.r, colour.g, colour.b, Number(part.glow));
  }
  shape.deleteAttribute("mould").deleteAttribute("uv").setAttribute("paint", paint);
  return shape.applyMatrix4(new Matrix4().compose(middleM, turn, new Vector3(...part.size)));
}
