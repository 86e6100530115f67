// The trees and rocks of the tiles. Each frame draws those that it frames, or whose shadows it may.
import type { LandInfo, ObjectKind, Tile, WorldInfo } from "@throng/client";
import { Group, type Material, MathUtils, Quaternion, Vector3 } from "three";
import type { Quality } from "../../../quality.js";
import type { HeldLand, Spectacle } from "../../../world/spectacle.js";
import { type Budget, URGENCY } from "../../budget.js";
import type { Camera } from "../../camera.js";
import type { Models } from "../../models/models.js";
import type { Shading } from "../../shading.js";
import { gapM } from "../chunks.js";
import source from "./look.glsl?raw";
import { type Plot, plotsOf, STRIDE } from "./plots.js";
import { type Stand, standOf } from "./stand.js";

/** Over this last share of its range an object grows from nothing, so that it does not pop. */
const GROWING = 0.12;
const LEAST_PX = 2;
/** A shadow falls within this many of an object's own reaches. */
const SHADOW_REACHES = 2;
/** Far ground is drawn coarsely, and an object must not float over it. */
const SINK_PER_M = 0.0015;

interface Sorted {
  readonly tile: Tile;
  readonly version: number;
  readonly plots: readonly Plot[];
}

interface Kind {
  readonly kind: ObjectKind;
  readonly stand: Stand;
  nearestM: number;
}

const [at, turn, middleM] = [new Vector3(), new Quaternion(), new Vector3()];

export class Objects {
  readonly group = new Group();
  private readonly material: Material;
  /** By {@link Tile.key}. */
  private readonly sorted = new Map<string, Sorted>();
  private readonly kinds = new Map<number, Kind>();
  private declared: { info: LandInfo; world: WorldInfo } | undefined;
  private stopDeclaring: (() => void) | undefined;
  private isSorting = false;

  constructor(
    shading: Shading,
    private readonly models: Models,
    private readonly budget: Budget,
  ) {
    this.material = shading.prime(shading.material(source));
  }

  update({ land, world }: Spectacle, eyeM: Vector3): void {
    const { info } = land;
    if (info && world && (info !== this.declared?.info || world !== this.declared.world)) {
      this.declared = { info, world };
      this.stopDeclaring?.();
      this.stopDeclaring = this.budget.add(URGENCY.models, this.declare(info, world));
    }
    for (const key of this.sorted.keys()) {
      if (!land.tiles.has(key)) this.sorted.delete(key);
    }
    const tile = this.isSorting ? undefined : this.mostWanted(land, eyeM);
    if (!tile) return;
    this.isSorting = true;
    this.budget.add(URGENCY.models, this.sort(land, eyeM));
  }

  draw(camera: Camera, quality: Quality): void {
    for (const each of this.kinds.values()) {
      each.nearestM = Infinity;
      each.stand.begin();
    }
    for (const { tile, plots } of this.sorted.values()) {
      for (const plot of plots) this.drawPlot(plot, tile, camera, quality);
    }
    for (const { stand, nearestM } of this.kinds.values()) stand.upload(nearestM);
  }

  dispose(): void {
    for (const { stand } of this.kinds.values()) stand.dispose();
  }

  private drawPlot(plot: Plot, tile: Tile, camera: Camera, quality: Quality) {
    const each = this.kinds.get(plot.kind);
    if (!each) return;
    const { stand } = each;
    const { reachM } = stand;
    const { eyeM, radiansPerPx } = camera;
    const { objects, boundsM } = plot;
    const [cornerX, cornerZ] = tile.cornerM;
    middleM.set(cornerX, 0, cornerZ).add(boundsM.center);
    const nearestM = Math.max(middleM.distanceTo(eyeM) - boundsM.radius, 0);
    each.nearestM = Math.min(each.nearestM, nearestM);
    const rangeM = Math.min(
      each.kind.rangeM * quality.objectRange,
      reachM / LEAST_PX / radiansPerPx,
    );
    const castsWithinM = quality.shadows[quality.shadows.length - 1].sideM * 0.9;
    const marginM = reachM * (nearestM < castsWithinM ? SHADOW_REACHES : 1);
    if (nearestM >= rangeM || !camera.frames(middleM, 0, boundsM.radius + marginM)) return;

    for (let from = 0; from < objects.length; from += STRIDE) {
      at.set(cornerX + objects[from], objects[from + 1], cornerZ + objects[from + 2]);
      const distanceM = at.distanceTo(eyeM);
      if (distanceM >= rangeM || !camera.frames(at, 0, marginM)) continue;
      at.sub(eyeM).y -= distanceM * SINK_PER_M;
      const share = MathUtils.smoothstep(1 - distanceM / rangeM, 0, GROWING);
      const sizePx = reachM / distanceM / radiansPerPx;
      stand.add(at, turn.fromArray(objects, from + 3), share, sizePx, distanceM < castsWithinM);
    }
  }

  private *declare({ objects }: LandInfo, { prefabs }: WorldInfo) {
    for (const number of new Set([...objects.keys(), ...this.kinds.keys()])) {
      const [kind, old] = [objects.get(number), this.kinds.get(number)?.stand];
      old?.group.removeFromParent();
      old?.dispose();
      this.kinds.delete(number);
      if (!kind) continue;
      const prefab = kind.prefab === undefined ? undefined : prefabs.get(kind.prefab);
      const stand = standOf(kind, prefab, this.models, this.material);
      this.kinds.set(number, { kind, stand, nearestM: Infinity });
      this.group.add(stand.group);
      yield;
    }
  }

  /** The nearest tile whose plots are missing or out of date. */
  private mostWanted({ tiles }: HeldLand, { x, z }: Vector3): Tile | undefined {
    let [best, bestM]: [Tile | undefined, number] = [undefined, Infinity];
    for (const tile of tiles.values()) {
      const sorted = this.sorted.get(tile.key);
      const isFresh = sorted?.tile === tile && sorted.version === tile.versions.objects;
      if (tile.level > 0 || isFresh) continue;
      const { cornerM, sideM } = tile;
      const distanceM = Math.hypot(gapM(x, cornerM[0], sideM), gapM(z, cornerM[1], sideM));
      if (distanceM < bestM) [best, bestM] = [tile, distanceM];
    }
    return best;
  }

  private *sort(land: HeldLand, eyeM: Vector3) {
    for (let tile = this.mostWanted(land, eyeM); tile; tile = this.mostWanted(land, eyeM)) {
      const version = tile.versions.objects;
      this.sorted.set(tile.key, { tile, version, plots: yield* plotsOf(tile) });
      yield;
    }
    this.isSorting = false;
  }
}
