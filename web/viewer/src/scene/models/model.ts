// One version of a model, as the GPU holds it.
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  FloatType,
  RGBAFormat,
  Sphere,
  type Texture,
  Vector3,
} from "three";
import type { Held } from "../../world/shelf.js";
import { Repertoire } from "./clips.js";
import {
  type DecodedModel,
  type Finish,
  type MapName,
  RIG_COLUMNS,
  type Sampling,
} from "./decoding/decoded.js";

/** Limbs in motion reach further than they do at rest. */
const ANIMATED_REACH = 1.4;

export interface Surface {
  readonly geometry: BufferGeometry;
  readonly finish: Finish;
  readonly maps: Partial<Record<MapName, Held<Texture>>>;
  readonly isPreview?: boolean;
}

export class Model {
  readonly surfaces: readonly Surface[];
  readonly repertoire: Repertoire;
  readonly rig: DataTexture | undefined;
  readonly joints: number;
  /** At rest, and at a scale of 1, like `reachM`. */
  readonly boundsM: Box3;
  /** A sphere about its origin that takes in all of it. */
  readonly reachM: number;
  private readonly pictures: Held<Texture>[] = [];

  constructor(
    { surfaces, rig, least, greatest }: DecodedModel,
    holdPicture: (sampling: Sampling) => Held<Texture>,
    /** It stands in for one that failed, and is the same size at any scale. */
    readonly isPlaceholder = false,
  ) {
    this.surfaces = surfaces.map(({ finish, indices, attributes }) => {
      const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
      // three.js would otherwise measure every vertex, only to sort the draw calls.
      geometry.boundingSphere = new Sphere();
      for (const [name, { values, width, isNormalised }] of Object.entries(attributes))
        geometry.setAttribute(name, new BufferAttribute(values, width, isNormalised));
      const maps: Surface["maps"] = {};
      for (const [name, sampling] of Object.entries(finish.maps)) {
        if (sampling) this.pictures.push((maps[name as MapName] = holdPicture(sampling)));
      }
      return { geometry, finish, maps };
    });
    this.repertoire = new Repertoire(rig?.clips ?? []);
    this.joints = rig?.joints ?? 0;
    this.rig = rig && rigTexture(rig.matrices);
    const { min, max } = (this.boundsM = new Box3(new Vector3(...least), new Vector3(...greatest)));
    this.reachM = min.clone().negate().max(max).length() * (rig ? ANIMATED_REACH : 1);
  }

  needAt(distanceM: number): void {
    for (const picture of this.pictures) picture.needAt(distanceM);
  }

  dispose(): void {
    for (const { geometry } of this.surfaces) geometry.dispose();
    for (const picture of this.pictures) picture.release();
    this.rig?.dispose();
  }
}

/** A hold on a model that is no asset, and goes with the hold. */
export function soleHold(value: Model): Held<Model> {
  return { value, hasFailed: false, needAt() {}, release: () => value.dispose() };
}

function rigTexture(matrices: Float32Array): DataTexture {
  const rows = matrices.length / 4 / RIG_COLUMNS;
  const texture = new DataTexture(matrices, RIG_COLUMNS, rows, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  return texture;
}
