// Keeps a map of the land's light and blend about the eye, and bakes it anew as tiles come and go.
import type { LandInfo, TileLevel, Pair } from "@throng/client";
import type { IUniform, Texture, Vector2, Vector3 } from "three";
import type { HeldLand } from "../../../world/spectacle.js";
import { type Budget, URGENCY } from "../../budget.js";
import type { Screen } from "../../screen.js";
import { smoothTexture } from "../../shading.js";
import { bakeLandMap } from "../map.js";
import { frameAbout, survey } from "./survey.js";

/** The share of its side that the eye may stray from its middle. shading.glsl allows for this. */
const MAX_DRIFT = 0.1;

export interface MapUniforms {
  readonly light: IUniform<Texture | null>;
  readonly blend: IUniform<Texture | null>;
  readonly atEye: IUniform<Vector2>;
  readonly perM: IUniform<Vector2>;
}

export class FollowingMap {
  /** Counts the maps that it has shown. */
  bakes = 0;
  private shown: { cornerM: Pair; sideM: number } | undefined;
  /** Tiles that it shows, and the sum of their versions. */
  private stamp = { tiles: new Set<string>(), versions: 0 };
  private isBaking = false;
  private readonly textures = new Set<Texture>();

  constructor(
    private readonly level: TileLevel,
    private readonly uniforms: MapUniforms,
    private readonly budget: Budget,
    private readonly screen: Screen,
  ) {
    // Until the first is baked, all land is level, sunlit and of the first texture.
    const plain = [Uint8ClampedArray.of(128, 128, 255, 128), Uint8ClampedArray.of(255, 0, 0, 0)];
    for (const texel of plain) this.textures.add(smoothTexture(texel, 1, 1));
    [uniforms.light.value, uniforms.blend.value] = this.textures;
  }

  /** Whether it shows this tile, and has a place well within it. */
  shows(key: string, placeM: Vector3): boolean {
    return this.stamp.tiles.has(key) && this.drift(placeM) < 2 * MAX_DRIFT;
  }

  update(land: HeldLand, info: LandInfo, eyeM: Vector3): void {
    const { shown, uniforms } = this;
    if (shown) {
      uniforms.perM.value.setScalar(1 / shown.sideM);
      uniforms.atEye.value.set(eyeM.x - shown.cornerM[0], eyeM.z - shown.cornerM[1]);
      uniforms.atEye.value.multiply(uniforms.perM.value);
    }
    if (this.isBaking) return;
    let versions = 0;
    const tiles: string[] = [];
    for (const tile of land.tiles.values()) {
      if (tile.level !== this.level) continue;
      versions += tile.versions.heights + tile.versions.blend;
      tiles.push(tile.key);
    }
    const isSame = versions === this.stamp.versions && tiles.length === this.stamp.tiles.size;
    if (isSame && this.drift(eyeM) < MAX_DRIFT) return;
    this.isBaking = true;
    const stamp = { tiles: new Set(tiles), versions };
    this.budget.add(
      this.level === 0 ? URGENCY.light : URGENCY.objects,
      this.bake(land, info, eyeM.clone(), stamp),
    );
  }

  dispose(): void {
    for (const texture of this.textures) texture.dispose();
  }

  private drift({ x, z }: Vector3): number {
    if (!this.shown) return Infinity;
    const { cornerM, sideM } = this.shown;
    const off = (atM: number) => Math.abs(atM / sideM - 0.5);
    return Math.max(off(x - cornerM[0]), off(z - cornerM[1]));
  }

  private *bake(land: HeldLand, info: LandInfo, aboutM: Vector3, stamp: FollowingMap["stamp"]) {
    const { sheet, blends } = yield* survey(land, frameAbout(info, this.level, aboutM.x, aboutM.z));
    const { texels, cornerM, texelM } = yield* bakeLandMap(sheet, 1);
    const old = [...this.textures];
    const fresh = [texels, blends].map((each) => smoothTexture(each, sheet.columns, sheet.rows));
    for (const texture of fresh) {
      yield;
      this.textures.add(texture);
      this.screen.upload(texture);
    }
    [this.uniforms.light.value, this.uniforms.blend.value] = fresh;
    this.shown = { cornerM, sideM: sheet.columns * texelM };
    this.stamp = stamp;
    this.isBaking = false;
    this.bakes += 1;
    for (const texture of old) {
      this.textures.delete(texture);
      texture.dispose();
    }
  }
}
