// Draws the zones' models: all the copies of one file together, whichever zones they are in.
import { Group, type Quaternion, type Vector3 } from "three";
import type { Camera } from "../camera.js";
import { ModelBatch } from "../models/batch.js";
import type { Models } from "../models/models.js";

const LEAST_PX = 1.5;
/** A shadow falls within this many of a model's own reaches. */
const SHADOW_REACHES = 2;

export interface Placing {
  readonly atM: Vector3;
  readonly turn: Quaternion;
  readonly scale: number;
}

interface Prop {
  readonly batch: ModelBatch;
  /** One for each zone that has it. */
  readonly lists: Set<readonly Placing[]>;
}

export class Props {
  readonly group = new Group();
  /** By the model's path. */
  private readonly props = new Map<string, Prop>();

  constructor(private readonly models: Models) {}

  add(file: string, placings: readonly Placing[]): void {
    let prop = this.props.get(file);
    if (!prop) {
      this.props.set(file, (prop = { batch: new ModelBatch(this.models, file), lists: new Set() }));
      this.group.add(prop.batch.group);
    }
    prop.lists.add(placings);
  }

  /** They are no longer drawn. A model that is then unused stays until {@link Props.sweep}. */
  remove(file: string, placings: readonly Placing[]): void {
    this.props.get(file)?.lists.delete(placings);
  }

  *sweep() {
    for (const [file, { batch, lists }] of this.props) {
      if (lists.size === 0 && this.props.delete(file)) yield batch.dispose();
    }
  }

  draw(camera: Camera): void {
    const { eyeM, radiansPerPx } = camera;
    for (const { batch, lists } of this.props.values()) {
      batch.refresh();
      batch.clear();
      const { model } = batch;
      for (const list of lists) {
        if (!model) break;
        for (const { atM, turn, scale } of list) {
          const reachM = model.reachM * (model.isPlaceholder ? 1 : scale);
          const isSpeck = reachM < atM.distanceTo(eyeM) * radiansPerPx * LEAST_PX;
          if (isSpeck || !camera.frames(atM, 0, reachM * SHADOW_REACHES)) continue;
          batch.add(atM.x - eyeM.x, atM.y - eyeM.y, atM.z - eyeM.z, scale, turn);
        }
      }
      batch.upload();
    }
  }

  dispose(): void {
    for (const { batch } of this.props.values()) batch.dispose();
  }
}
