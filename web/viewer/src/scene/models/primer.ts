// Draws nothing with the models' materials for one frame, so that their shaders are compiled as the
// world opens, and not when the first model comes into view.
import { Group, Quaternion } from "three";
import { ModelBatch } from "./batch.js";
import { Model, soleHold } from "./model.js";
import type { Models } from "./models.js";
import { placeholder } from "./placeholder.js";

export class Primer {
  readonly group = new Group();
  private batch: ModelBatch | undefined;
  private isSpent = false;

  constructor(private readonly models: Models) {}

  /** A world with no assets is spared the compiling. */
  update(hasAssets: boolean): void {
    this.dispose();
    if (this.isSpent || !hasAssets) return;
    const cube = placeholder();
    const surfaces = cube.surfaces.flatMap((surface) =>
      [false, true].map((isTwoSided) => ({
        ...surface,
        finish: { ...surface.finish, isTwoSided },
      })),
    );
    const model = new Model({ ...cube, surfaces }, (map) => this.models.holdPicture(map));
    const batch = (this.batch = new ModelBatch(this.models, soleHold(model)));
    batch.refresh();
    batch.add(0, 0, 0, 0, new Quaternion());
    batch.upload();
    this.group.add(batch.group);
    this.isSpent = true;
  }

  dispose(): void {
    this.batch?.dispose();
    this.batch = undefined;
  }
}
