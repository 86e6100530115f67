// An endless world's land: keeps what is drawn in step with the tiles that the client holds.
import type { LandInfo, TileLevel, Tile } from "@throng/client";
import { type Color, MathUtils, Vector3 } from "three";
import type { Quality } from "../../../quality.js";
import type { HeldLand, Spectacle } from "../../../world/spectacle.js";
import { type Budget, URGENCY } from "../../budget.js";
import type { Camera } from "../../camera.js";
import type { Models } from "../../models/models.js";
import type { Screen } from "../../screen.js";
import type { Shading } from "../../shading.js";
import { chooseChunks, gapM } from "../chunks.js";
import { Ground } from "../ground.js";
import { type Landscape, NO_GROUND_M } from "../landscape.js";
import { heightOnM } from "../sheet.js";
import { FollowingMap } from "./maps.js";
import { Palette } from "./palette.js";
import { makePatch, type Patch, Quilt, TILES_PER_FAR } from "./quilt.js";

/** Water this deep hides its bed. */
const SEA_DEPTH_M = 9;
/** The fog stands back as far tiles arrive, but never comes nearer than this. */
const REACH = { leastM: 250, easingPerS: 1.5 };
const HAZE = { perHorizon: 1.4, leastM: 900 };

export class EndlessLand implements Landscape {
  readonly group;
  readonly sideM = Infinity;
  readonly middleM = new Vector3();
  private readonly ground: Ground;
  private readonly quilt = new Quilt();
  private readonly palette: Palette;
  private readonly near: FollowingMap;
  private readonly far: FollowingMap;
  private isSewing = false;
  private sewings = 0;
  /** How far off the fog is whole. */
  private reachM = 0;

  constructor(
    private info: LandInfo,
    private readonly shading: Shading,
    private readonly budget: Budget,
    private readonly screen: Screen,
    models: Models,
  ) {
    const { landMap, blendMap, landMapAtEye, landMapPerM } = shading.uniforms;
    const { farMap, farBlendMap, farMapAtEye, farMapPerM } = shading.uniforms;
    const near = { light: landMap, blend: blendMap, atEye: landMapAtEye, perM: landMapPerM };
    const far = { light: farMap, blend: farBlendMap, atEye: farMapAtEye, perM: farMapPerM };
    this.near = new FollowingMap(0, near, budget, screen);
    this.far = new FollowingMap(1, far, budget, screen);
    this.palette = new Palette(shading, models);
    this.ground = new Ground(shading);
    this.group = this.ground.group;
    shading.uniforms.seaDepthM.value = SEA_DEPTH_M;
  }

  get version(): number {
    return this.sewings + this.near.bakes + this.far.bakes + this.palette.changes;
  }

  get waterM(): number {
    return this.info.waterM ?? 2 * NO_GROUND_M;
  }

  get farM(): number {
    return Math.max(this.info.horizonM, REACH.leastM) * 1.1;
  }

  heightM(x: number, z: number): number {
    const patch = this.patchAt(0, x, z) ?? this.patchAt(1, x, z);
    return patch ? heightOnM(patch.root.sheet, x, z) : NO_GROUND_M;
  }

  /** The camera may follow a diver, so water is no surface. */
  surfaceM(x: number, z: number): number {
    return this.heightM(x, z);
  }

  hasGround(x: number, z: number): boolean {
    return this.patchAt(0, x, z) !== undefined;
  }

  isShownAt(placeM: Vector3): boolean {
    const patch = this.patchAt(0, placeM.x, placeM.z);
    return patch !== undefined && this.near.shows(patch.tile.key, placeM);
  }

  chart(x: number, z: number, colour: Color): number {
    const patch = this.patchAt(0, x, z) ?? this.patchAt(1, x, z);
    if (!patch) return NO_GROUND_M;
    const { cornerM, spacingM, samples, blend } = patch.tile;
    const column = Math.round((x - cornerM[0]) / spacingM);
    const row = Math.round((z - cornerM[1]) / spacingM);
    this.palette.mix(blend, (row * samples + column) * 4, colour);
    return heightOnM(patch.root.sheet, x, z);
  }

  update({ land, assets }: Spectacle, camera: Camera, quality: Quality, elapsedS: number): void {
    const { eyeM } = camera;
    const { uniforms } = this.shading;
    this.info = land.info ?? this.info;
    const { info, quilt } = this;
    if (!this.isSewing && (quilt.mostWanted(land, eyeM.x, eyeM.z) || this.unwanted(land))) {
      this.isSewing = true;
      this.budget.add(URGENCY.ground, this.sew(land, eyeM));
    }
    this.near.update(land, info, eyeM);
    this.far.update(land, info, eyeM);
    this.palette.update(info.textures, assets, eyeM);

    const easing = 1 - Math.exp(-REACH.easingPerS * elapsedS);
    const coveredM = Math.max(this.coveredM(eyeM), REACH.leastM);
    this.reachM = Math.max(MathUtils.lerp(this.reachM, coveredM, easing), REACH.leastM);
    uniforms.reachM.value = this.reachM;
    uniforms.hazeM.value = Math.max(info.horizonM * HAZE.perHorizon, HAZE.leastM);
    uniforms.seaLevelM.value = this.waterM - eyeM.y;
    this.ground.draw(chooseChunks(quilt, eyeM, quality, this.reachM).chosen, camera);
  }

  dispose(): void {
    for (const part of [this.ground, this.near, this.far, this.palette]) part.dispose();
  }

  private patchAt(level: TileLevel, x: number, z: number): Patch | undefined {
    const sideM = this.info.tileM * TILES_PER_FAR ** level;
    return this.quilt.patch(level, Math.floor(x / sideM), Math.floor(z / sideM));
  }

  private unwanted({ tiles }: HeldLand): Tile | undefined {
    for (const { tile } of this.quilt.patches.values()) if (!tiles.has(tile.key)) return tile;
    return undefined;
  }

  /** Works until every tile has its patch and no other has. An old patch shows until then. */
  private *sew(land: HeldLand, eyeM: Vector3) {
    for (;;) {
      const [wanted, unwanted] = [this.quilt.mostWanted(land, eyeM.x, eyeM.z), this.unwanted(land)];
      if (!wanted && !unwanted) break;
      if (unwanted) this.replace(unwanted.key, undefined);
      if (wanted) this.replace(wanted.key, yield* makePatch(wanted));
      yield;
    }
    this.isSewing = false;
  }

  private replace(key: string, patch: Patch | undefined): void {
    const old = this.quilt.patches.get(key);
    if (old) this.ground.remove(old.root.sheet);
    if (patch) this.screen.upload(this.ground.add(patch.root.sheet));
    this.quilt.set(key, patch);
    this.sewings += 1;
  }

  /** How far it is to the nearest place with no ground of either level, or else to the horizon. */
  private coveredM({ x, z }: Vector3): number {
    const { tileM, horizonM } = this.info;
    const farSideM = tileM * TILES_PER_FAR;
    const toSquareM = (column: number, row: number, sideM: number) =>
      Math.hypot(gapM(x, column * sideM, sideM), gapM(z, row * sideM, sideM));
    const [west, east, north, south] = [x - horizonM, x + horizonM, z - horizonM, z + horizonM].map(
      (atM) => Math.floor(atM / farSideM),
    );
    let coveredM = horizonM;
    for (let row = north; row <= south; row++) {
      for (let column = west; column <= east; column++) {
        if (toSquareM(column, row, farSideM) >= coveredM || this.quilt.patch(1, column, row))
          continue;
        for (let cell = 0; cell < TILES_PER_FAR ** 2; cell++) {
          const across = column * TILES_PER_FAR + (cell % TILES_PER_FAR);
          const down = row * TILES_PER_FAR + Math.floor(cell / TILES_PER_FAR);
          const distanceM = toSquareM(across, down, tileM);
          if (distanceM < coveredM && !this.quilt.patch(0, across, down)) coveredM = distanceM;
        }
      }
    }
    return coveredM;
  }
}
