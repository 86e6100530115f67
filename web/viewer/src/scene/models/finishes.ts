// The few materials that draw every model. A new model brings no shader to compile in mid-game.
import type { Assets } from "@throng/client";
import {
  DataTexture,
  DoubleSide,
  FrontSide,
  NoBlending,
  type ShaderMaterial,
  type ShaderMaterialParameters,
} from "three";
import type { Shading } from "../shading.js";
import { colourFrom } from "../shapes/solid.js";
import painting from "./model.glsl?raw";
import type { Model, Surface } from "./model.js";
import skinning from "./skinning.glsl?raw";

const WHITE = "#ffffff";
/** For a map whose mean colour the world does not give. */
const GREY = "#b0b0b0";
const NO_GLOW = [0, 0, 0];

export class Finishes {
  private readonly blank = new DataTexture(new Uint8Array([255, 255, 255, 255]));
  /** Opaque and then blended; of each, with one side and then with two. */
  readonly materials: ShaderMaterial[];
  /** As the blended ones, but they draw only depth. */
  private readonly masks: ShaderMaterial[];

  constructor(shading: Shading) {
    this.blank.needsUpdate = true;
    const names = Object.keys(this.valuesOf());
    const uniforms = Object.fromEntries(names.map((name) => [name, { value: null }]));
    // Without `NoBlending`, three.js would compile the opaque ones apart.
    const blendings = [{ blending: NoBlending }, { transparent: true, depthWrite: false }];
    const bothSides = (blending: ShaderMaterialParameters) =>
      [FrontSide, DoubleSide].map((side) =>
        shading.material(`${skinning}\n${painting}`, { ...blending, side, uniforms }),
      );
    this.materials = blendings.flatMap(bothSides);
    this.masks = bothSides({ transparent: true, colorWrite: false });
  }

  materialOf({ finish, isPreview }: Pick<Surface, "finish" | "isPreview">): ShaderMaterial {
    return this.materials[(finish.isBlended || isPreview ? 2 : 0) + Number(finish.isTwoSided)];
  }

  maskOf({ finish }: Surface): ShaderMaterial {
    return this.masks[Number(finish.isTwoSided)];
  }

  /** Sets up one of these materials, or its twin for shadows, for the next draw call. */
  apply(material: ShaderMaterial, model: Model, surface: Surface, assets?: Assets): void {
    for (const [name, value] of Object.entries(this.valuesOf(model, surface, assets)))
      material.uniforms[name].value = value;
    material.uniformsNeedUpdate = true;
  }

  dispose(): void {
    this.blank.dispose();
  }

  private valuesOf(model?: Model, surface?: Surface, assets?: Assets) {
    const { blank } = this;
    const { finish, maps: { colourMap, glowMap, normalMap } = {} } = surface ?? {};
    const awaited = colourMap?.value ? undefined : finish?.maps.colourMap;
    return {
      rig: model?.rig ?? blank,
      joints: model?.joints,
      colourMap: colourMap?.value ?? blank,
      glowMap: glowMap?.value ?? blank,
      normalMap: normalMap?.value ?? blank,
      standIn: colourFrom(awaited ? (assets?.listed.get(awaited.path)?.colour ?? GREY) : WHITE),
      glow: glowMap && !glowMap.value ? NO_GLOW : finish?.glow,
      roughness: finish?.roughness,
      cutoff: finish?.cutoff,
      isBlended: finish?.isBlended,
      isLit: finish?.isLit,
      isTinted: !finish?.keepsColour,
      isPreview: surface?.isPreview === true,
      isBumpy: normalMap?.value !== undefined,
    };
  }
}
