// Draws any number of one model, in one call for each of its surfaces. It holds the model until it
// is disposed of, and follows it from version to version.
import {
  DynamicDrawUsage,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  type QuaternionLike,
  type ShaderMaterial,
} from "three";
import type { Held } from "../../world/shelf.js";
import { DRAW_ORDER } from "../shading.js";
import type { Model, Surface } from "./model.js";
import type { Models } from "./models.js";

/** Described in skinning.glsl. */
const ATTRIBUTES = ["placement", "turn", "motion"];
const STRIDE = ATTRIBUTES.length * 4;
const FIRST_CAPACITY = 16;
export const UNTINTED = 0xffffff;

export interface Motion {
  readonly frame: number;
  readonly fadingFrame: number;
  readonly fadingShare: number;
}

const AT_REST: Motion = { frame: 0, fadingFrame: 0, fadingShare: 0 };

export class ModelBatch {
  /** Its position, which must be from the eye, is added to every instance's. */
  readonly group = new Group();
  /** Nothing until it has loaded, and a placeholder if it fails to. */
  model: Model | undefined;
  count = 0;
  private readonly held: Held<Model>;
  private buffer = allocate(FIRST_CAPACITY);
  private meshes: Mesh<InstancedBufferGeometry, ShaderMaterial>[] = [];
  private meshesRead: InstancedInterleavedBuffer | undefined;

  constructor(
    private readonly models: Models,
    /** An asset's path, or a hold that the batch takes over. */
    source: string | Held<Model>,
    private readonly castsShadow = true,
    private readonly isPreview = false,
  ) {
    this.held = typeof source === "string" ? models.hold(source) : source;
  }

  /**
   * Call it in every frame, before adding or drawing. It returns whether the model has changed:
   * the instances are then gone, and must be added again.
   */
  refresh(): boolean {
    const model = this.held.hasFailed ? this.models.placeholder : this.held.value;
    if (model === this.model) return false;
    this.dropMeshes();
    this.model = model;
    this.count = 0;
    return true;
  }

  /** The nearest that is given in a frame decides how soon the model and its textures load. */
  needAt(distanceM: number): void {
    this.held.needAt(distanceM);
    this.model?.needAt(distanceM);
  }

  clear(): void {
    this.count = 0;
  }

  /** `tint` is an sRGB colour, as in `0xff8800`. */
  add(
    x: number,
    y: number,
    z: number,
    scale: number,
    turn: QuaternionLike,
    motion = AT_REST,
    tint = UNTINTED,
  ): void {
    if (this.count === this.buffer.count) {
      const full = this.buffer.array;
      this.buffer = allocate(this.count * 2);
      this.buffer.array.set(full);
    }
    const { array } = this.buffer;
    const at = this.count++ * STRIDE;
    array[at] = x;
    array[at + 1] = y;
    array[at + 2] = z;
    array[at + 3] = this.model?.isPlaceholder ? 1 : scale;
    array[at + 4] = turn.x;
    array[at + 5] = turn.y;
    array[at + 6] = turn.z;
    array[at + 7] = turn.w;
    array[at + 8] = motion.frame;
    array[at + 9] = motion.fadingFrame;
    array[at + 10] = motion.fadingShare;
    array[at + 11] = tint;
  }

  upload(): void {
    const { model, buffer, count } = this;
    this.group.visible = count > 0;
    if (!model || count === 0) return;
    // three.js fixes a geometry's number of instances until it is disposed of.
    if (this.meshesRead !== buffer) {
      this.dropMeshes();
      this.meshes = model.surfaces.flatMap((surface) =>
        this.isPreview ? this.previewOf(model, surface) : this.meshOf(model, surface),
      );
      this.meshesRead = buffer;
      for (const mesh of this.meshes) this.group.add(mesh);
    }
    for (const { geometry } of this.meshes) geometry.instanceCount = count;
    buffer.clearUpdateRanges();
    buffer.addUpdateRange(0, count * STRIDE);
    buffer.needsUpdate = true;
  }

  dispose(): void {
    this.dropMeshes();
    this.group.removeFromParent();
    this.held.release();
  }

  /** Its depth is drawn first, so that only its nearest faces show. */
  private previewOf(model: Model, own: Surface) {
    const surface = { ...own, isPreview: true };
    const [mask, colour] = [this.meshOf(model, surface), this.meshOf(model, surface)];
    mask.material = this.models.finishes.maskOf(surface);
    mask.renderOrder = DRAW_ORDER.previewDepth;
    colour.renderOrder = DRAW_ORDER.preview;
    return [mask, colour];
  }

  private meshOf(model: Model, surface: Surface) {
    const { models } = this;
    const geometry = new InstancedBufferGeometry();
    geometry.index = surface.geometry.index;
    geometry.attributes = { ...surface.geometry.attributes };
    ATTRIBUTES.forEach((name, at) => {
      geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, at * 4));
    });
    geometry.boundingSphere = surface.geometry.boundingSphere;
    const { isBlended } = surface.finish;
    const mesh = new Mesh(geometry, models.finishes.materialOf(surface));
    mesh.frustumCulled = false;
    mesh.castShadow = this.castsShadow && !isBlended;
    mesh.renderOrder = isBlended ? DRAW_ORDER.translucent : DRAW_ORDER.figures;
    mesh.onBeforeRender = (_renderer, _scene, _camera, _geometry, material) =>
      models.prepareToDraw(material as ShaderMaterial, model, surface);
    return mesh;
  }

  private dropMeshes(): void {
    for (const { geometry } of this.meshes) {
      // The vertices are the model's, and other batches may be drawing them.
      geometry.index = null;
      for (const name of Object.keys(geometry.attributes)) {
        if (!ATTRIBUTES.includes(name)) geometry.deleteAttribute(name);
      }
      geometry.dispose();
    }
    this.meshes = [];
    this.meshesRead = undefined;
    this.group.clear();
  }
}

function allocate(capacity: number): InstancedInterleavedBuffer {
  const buffer = new InstancedInterleavedBuffer(new Float32Array(capacity * STRIDE), STRIDE);
  return buffer.setUsage(DynamicDrawUsage);
}
