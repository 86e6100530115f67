// Keeps an outfit for each prefab, and for each model that a field of its entities may choose.
import type { Assets, Entity, Prefab } from "@throng/client";
import { modelOf } from "../../world/fields.js";
import { Outfit } from "./outfit.js";

export class Outfits {
  private readonly made = new WeakMap<Prefab, Map<string | undefined, Outfit>>();

  of(prefab: Prefab, entity: Entity, assets: Assets): Outfit {
    let byModel = this.made.get(prefab);
    if (!byModel) this.made.set(prefab, (byModel = new Map()));
    const model = modelOf(entity, prefab.look);
    let outfit = byModel.get(model);
    if (!outfit) {
      const look = { ...prefab.look, model };
      outfit = new Outfit({ ...prefab, look }, assets.listed.get(model ?? "")?.colour);
      byModel.set(model, outfit);
    }
    return outfit;
  }
}
