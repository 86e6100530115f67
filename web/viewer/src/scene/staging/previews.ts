// Draws translucent copies of prefabs' looks, green where they may stand and red where they may not.
import type { Entity } from "@throng/client";
import type { Preview } from "@throng/client/viewer";
import { Group, type Vector3 } from "three";
import { prefabOf } from "../../world/entities.js";
import { holds } from "../../world/fields.js";
import type { Spectacle } from "../../world/spectacle.js";
import { type Fitting, figureStandIn, type Outfit } from "../crowd/outfit.js";
import { Outfits } from "../crowd/outfits.js";
import { Mount, solidOf } from "../crowd/parts.js";
import type { Landscape } from "../land/landscape.js";
import { ModelBatch } from "../models/batch.js";
import type { Models } from "../models/models.js";
import { colourFrom, SURFACE, UP } from "../shapes/solid.js";
import type { Solids } from "../shapes/solids.js";

const COLOURS = { valid: "#55f09a", invalid: "#ff2a35" };
/** model.glsl has the same number. */
const OPACITY = 0.62;

export class Previews {
  readonly group = new Group();
  private readonly outfits = new Outfits();
  /** By the model's path. */
  private readonly batches = new Map<string, ModelBatch>();
  private readonly mount = new Mount();

  constructor(
    private readonly landscape: Landscape,
    private readonly models: Models,
  ) {}

  draw(client: Spectacle, previews: Map<Preview, Entity>, eyeM: Vector3, solids: Solids): void {
    const { batches, mount } = this;
    const unused = new Set(batches.keys());
    for (const batch of batches.values()) {
      batch.refresh();
      batch.clear();
    }
    for (const [{ at, yaw, isValid }, entity] of previews) {
      const prefab = prefabOf(client, entity);
      if (!prefab) continue;
      const outfit = this.outfits.of(prefab, entity, client.assets);
      const batch = this.batchFor(outfit);
      unused.delete(outfit.modelPath ?? "");
      if (!at) continue;
      const colour = isValid ? COLOURS.valid : COLOURS.invalid;
      mount.originM.set(at.x, at.y ?? this.landscape.heightM(at.x, at.z), at.z);
      mount.turn.setFromAxisAngle(UP, yaw);
      for (const fitting of fittingsOf(outfit, entity)) {
        const solid = solidOf({ entity, outfit }, fitting, mount);
        solid.surface = SURFACE.glow;
        solid.colour = colourFrom(colour);
        solid.opacity *= OPACITY;
        solids.add(solid);
      }
      const { x, y, z } = mount.originM.sub(eyeM);
      const tint = parseInt(colour.slice(1), 16);
      batch?.add(x, y, z, outfit.look.scale ?? 1, mount.turn, undefined, tint);
    }
    for (const path of unused) {
      batches.get(path)?.dispose();
      batches.delete(path);
    }
    for (const batch of batches.values()) batch.upload();
  }

  dispose(): void {
    for (const batch of this.batches.values()) batch.dispose();
  }

  /** Also puts the model on the outfit, once it has loaded. */
  private batchFor(outfit: Outfit): ModelBatch | undefined {
    const path = outfit.modelPath;
    if (path === undefined) return undefined;
    let batch = this.batches.get(path);
    if (!batch) {
      this.batches.set(path, (batch = new ModelBatch(this.models, path, false, true)));
      this.group.add(batch.group);
    }
    batch.needAt(0);
    if (outfit.model !== batch.model) outfit.wear(batch.model);
    return batch;
  }
}

function fittingsOf(outfit: Outfit, entity: Entity): Fitting[] {
  if (outfit.isFigure) return figureStandIn(outfit.figureScale);
  return outfit.fittings.filter(({ part }) => part.when === undefined || holds(entity, part.when));
}
