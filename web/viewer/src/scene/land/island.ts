// A bounded world's land: one sheet, lit once and for all.
import type { Terrain } from "@throng/client";
import { Color, MathUtils, type Texture } from "three";
import type { Quality } from "../../quality.js";
import type { Spectacle } from "../../world/spectacle.js";
import { finish } from "../budget.js";
import type { Camera } from "../camera.js";
import { type Shading, smoothTexture } from "../shading.js";
import { buildChunks, chooseChunks, type Cover } from "./chunks.js";
import { Ground } from "./ground.js";
import type { Landscape } from "./landscape.js";
import { bakeLandMap, type LandMap } from "./map.js";
import { Relief } from "./relief.js";
import { heightOnM } from "./sheet.js";

const MAX_MAP_SIDE = 1536;
const CHART = { grass: new Color("#6c903c"), sand: new Color("#c3b48f") };

export class Island implements Landscape {
  readonly version = 0;
  readonly group;
  readonly sideM;
  readonly waterM;
  readonly farM;
  readonly middleM;
  private readonly relief: Relief;
  private readonly ground: Ground;
  private readonly cover: Cover;
  private readonly map: Pick<LandMap, "cornerM">;
  private readonly texture: Texture;

  constructor(
    private readonly terrain: Terrain,
    private readonly shading: Shading,
  ) {
    const relief = (this.relief = new Relief(terrain));
    ({
      seaLevelM: this.waterM,
      sideM: this.sideM,
      farM: this.farM,
      middleM: this.middleM,
    } = relief);
    this.ground = new Ground(shading);
    this.ground.add(relief);
    this.group = this.ground.group;
    this.cover = { roots: [finish(buildChunks(relief))], seamFloorM: () => undefined };

    const stride = Math.ceil(Math.max(relief.columns, relief.rows) / MAX_MAP_SIDE);
    const { texels, columns, rows, texelM } = (this.map = finish(bakeLandMap(relief, stride)));
    const { uniforms } = shading;
    uniforms.landMap.value = this.texture = smoothTexture(texels, columns, rows);
    uniforms.landMapPerM.value.set(1 / columns, 1 / rows).divideScalar(texelM);
    uniforms.seaDepthM.value = relief.seaDepthM;
    uniforms.summitM.value = relief.highestM - relief.seaLevelM;
    uniforms.hazeM.value = MathUtils.clamp(relief.sideM * 2.5, 900, 60_000);
  }

  heightM(x: number, z: number): number {
    return this.terrain.heightM(x, z);
  }

  surfaceM(x: number, z: number): number {
    return this.relief.surfaceM(x, z);
  }

  hasGround(x: number, z: number): boolean {
    const { minM, maxM } = this.relief;
    return x >= minM[0] && x <= maxM[0] && z >= minM[1] && z <= maxM[1];
  }

  isShownAt(): boolean {
    return true;
  }

  chart(x: number, z: number, colour: Color): number {
    const heightM = heightOnM(this.relief, x, z);
    colour.copy(heightM < this.waterM + this.relief.seaDepthM * 0.36 ? CHART.sand : CHART.grass);
    if (!this.hasGround(x, z)) colour.multiplyScalar(0.6);
    return heightM;
  }

  update(_client: Spectacle, camera: Camera, quality: Quality): void {
    const { uniforms } = this.shading;
    const { minM, maxM } = this.relief;
    const { x, y, z } = camera.eyeM;
    uniforms.landMapAtEye.value.set(x - this.map.cornerM[0], z - this.map.cornerM[1]);
    uniforms.landMapAtEye.value.multiply(uniforms.landMapPerM.value);
    uniforms.edgesM.value.set(minM[0] - x, minM[1] - z, maxM[0] - x, maxM[1] - z);
    uniforms.seaLevelM.value = this.waterM - y;
    this.ground.draw(chooseChunks(this.cover, camera.eyeM, quality).chosen, camera);
  }

  dispose(): void {
    this.ground.dispose();
    this.texture.dispose();
  }
}
