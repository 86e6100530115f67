// Draws the entities whose looks have models, and holds each model while any of them is known.
import { Group, type Vector3 } from "three";
import { colourOf } from "../../world/fields.js";
import { type Budget, URGENCY } from "../budget.js";
import { ModelBatch, UNTINTED } from "../models/batch.js";
import type { Models } from "../models/models.js";
import type { Actor } from "./actor.js";

interface Role {
  readonly batch: ModelBatch;
  /** Of its actors in this frame. Infinity if it has none. */
  nearestM: number;
}

export class Troupe {
  readonly group = new Group();
  /** By the model's path. */
  private readonly roles = new Map<string, Role>();
  private readonly retired = new Set<ModelBatch>();

  constructor(
    private readonly models: Models,
    private readonly budget: Budget,
  ) {}

  clear(): void {
    for (const role of this.roles.values()) {
      role.batch.refresh();
      role.batch.clear();
      role.nearestM = Infinity;
    }
  }

  /** Call it for every actor, whether it is within the frame or not. */
  dress({ outfit, distanceM }: Actor): void {
    if (outfit.modelPath === undefined) return;
    const role = this.roles.get(outfit.modelPath) ?? this.cast(outfit.modelPath);
    role.nearestM = Math.min(role.nearestM, distanceM);
    if (outfit.model !== role.batch.model) outfit.wear(role.batch.model);
  }

  add({ entity, outfit, originM, turn, animator }: Actor, eyeM: Vector3): void {
    const { scale = 1, colour } = outfit.look;
    const paint = colourOf(entity, colour);
    const tint = paint === undefined ? UNTINTED : parseInt(paint.slice(1), 16);
    const motion = animator.repertoire === outfit.model?.repertoire ? animator : undefined;
    const [x, y, z] = [originM.x - eyeM.x, originM.y - eyeM.y, originM.z - eyeM.z];
    this.roles.get(outfit.modelPath ?? "")?.batch.add(x, y, z, scale, turn, motion, tint);
  }

  upload(): void {
    for (const [path, { batch, nearestM }] of this.roles) {
      batch.needAt(nearestM);
      batch.upload();
      if (nearestM < Infinity) continue;
      this.roles.delete(path);
      this.retired.add(batch);
      this.budget.add(URGENCY.disposal, () => this.retired.delete(batch) && batch.dispose());
    }
  }

  dispose(): void {
    for (const { batch } of this.roles.values()) batch.dispose();
    for (const batch of this.retired) batch.dispose();
    this.retired.clear();
  }

  private cast(path: string): Role {
    const role = { batch: new ModelBatch(this.models, path), nearestM: Infinity };
    role.batch.refresh();
    this.roles.set(path, role);
    this.group.add(role.batch.group);
    return role;
  }
}
