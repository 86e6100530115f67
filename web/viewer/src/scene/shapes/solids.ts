// Draws any number of solids, in one call for each model.
import type { Form } from "@throng/client";
import { Group, type Material, type Vector3 } from "three";
import { Instances } from "../instances.js";
import { DRAW_ORDER, type Shading } from "../shading.js";
import { formGeometry } from "./forms.js";
import placing from "./placing.glsl?raw";
import painting from "./solid.glsl?raw";
import { type Solid, SURFACE } from "./solid.js";
import surfaces from "./surfaces.glsl?raw";

/** Under the first nothing is drawn, and over the second the fine model is. */
const SIZE_PX = { least: 1.5, fine: 40 };
const ATTRIBUTES = ["turn", "extent", "paint", "grain"];

/** The batches of one material. */
export class Layer {
  readonly group = new Group();
  private readonly batches: Partial<Record<Form, Instances>>[] = [{}, {}];
  private readonly all: Instances[] = [];
  private readonly traits = new Float32Array(ATTRIBUTES.length * 4);

  constructor(
    private readonly material: Material,
    private readonly drawOrder = 0,
  ) {}

  clear(): void {
    for (const batch of this.all) batch.clear();
  }

  add(solid: Solid, originM: Vector3, isFine: boolean): void {
    const { traits } = this;
    const { middleM, form } = solid;
    solid.turn.toArray(traits, 0);
    solid.sizeM.toArray(traits, 4);
    traits[7] = solid.groundM;
    solid.colour.toArray(traits, 8);
    traits[11] = solid.opacity;
    solid.patternM.toArray(traits, 12);
    traits[15] = Number(solid.isPaving);
    const batch = this.batch(form, isFine && form !== "box" && form !== "ramp");
    const [x, y, z] = [middleM.x - originM.x, middleM.y - originM.y, middleM.z - originM.z];
    batch.add(x, y, z, solid.surface, traits);
  }

  upload(): void {
    for (const batch of this.all) batch.upload();
  }

  dispose(): void {
    for (const batch of this.all) batch.dispose();
  }

  private batch(form: Form, isFine: boolean): Instances {
    let batch = this.batches[Number(isFine)][form];
    if (!batch) {
      batch = new Instances(formGeometry(form, isFine), this.material, this.drawOrder, ATTRIBUTES);
      this.batches[Number(isFine)][form] = batch;
      this.all.push(batch);
      this.group.add(batch.mesh);
    }
    return batch;
  }
}

/** What one frame shows. */
export class Solids {
  readonly group = new Group();
  private readonly layers;
  private radiansPerPx = 0;

  constructor(
    shading: Shading,
    private readonly eyeM: Vector3,
  ) {
    const source = [placing, surfaces, painting].join("\n");
    const opaque = shading.material(source);
    const translucent = shading.material(source, { transparent: true, depthWrite: false });
    const inHand = shading.material(source, { defines: { IN_HAND: "" }, transparent: true });
    for (const material of [opaque, translucent]) shading.prime(material);
    this.layers = {
      scenery: new Layer(opaque, DRAW_ORDER.scenery),
      parts: new Layer(opaque, DRAW_ORDER.figures),
      translucent: new Layer(translucent, DRAW_ORDER.translucent),
      inHand: new Layer(inHand, DRAW_ORDER.inHand),
    };
    this.group.add(...Object.values(this.layers).map((layer) => layer.group));
  }

  clear(radiansPerPx: number): void {
    this.radiansPerPx = radiansPerPx;
    for (const layer of Object.values(this.layers)) layer.clear();
  }

  add(solid: Solid): void {
    const { x, y, z } = solid.sizeM;
    const sizePx = Math.max(x, y, z) / solid.middleM.distanceTo(this.eyeM) / this.radiansPerPx;
    if (sizePx < SIZE_PX.least) return;
    const { scenery, parts, translucent } = this.layers;
    const layer =
      solid.opacity < 1 ? translucent : solid.surface === SURFACE.part ? parts : scenery;
    layer.add(solid, this.eyeM, sizePx > SIZE_PX.fine);
  }

  /** It is drawn in front of everything, so that it never pokes into a wall. */
  addInHand(solid: Solid): void {
    this.layers.inHand.add(solid, this.eyeM, true);
  }

  upload(): void {
    for (const layer of Object.values(this.layers)) layer.upload();
  }

  dispose(): void {
    for (const layer of Object.values(this.layers)) layer.dispose();
  }
}
