// Tells the shaders how each of the land's four textures looks: as its image, or as a pattern that
// suits its colour.
import type { Assets, GroundTexture } from "@throng/client";
import { Color, MathUtils, SRGBColorSpace, type Texture, type Vector3 } from "three";
import type { Held } from "../../../world/shelf.js";
import { WRAP } from "../../models/decoding/decoded.js";
import type { Models } from "../../models/models.js";
import type { Shading } from "../../shading.js";

/** paint.glsl's larger copy of an image lines up with it again after this many repeats. */
const PERIOD_REPEATS = 8;
const ROCK_NAMES = /rock|stone|cliff|granite|slate|basalt/i;

interface Layer {
  readonly colour: Color;
  readonly sizeM: number;
  readonly image: Held<Texture> | undefined;
}

export class Palette {
  changes = 0;
  private textures: readonly GroundTexture[] | undefined;
  private listed: Assets["listed"] | undefined;
  private layers: Layer[] = [];

  constructor(
    private readonly shading: Shading,
    private readonly models: Models,
  ) {}

  update(textures: readonly GroundTexture[], { listed }: Assets, eyeM: Vector3): void {
    if (textures !== this.textures || listed !== this.listed) this.choose(textures, listed);
    const { layerImages, layerPlainness, layerPlacing } = this.shading.uniforms;
    this.layers.forEach(({ image, sizeM }, channel) => {
      const wrap = (atM: number) => MathUtils.euclideanModulo(atM / sizeM, PERIOD_REPEATS);
      image?.needAt(0);
      layerImages.value[channel] = image?.value ?? null;
      layerPlainness.value.setComponent(channel, Number(!image?.value));
      layerPlacing.value[channel].set(wrap(eyeM.x), wrap(eyeM.y), wrap(eyeM.z), 1 / sizeM);
    });
  }

  /** The colour of the four weights that begin at `from`. Without any, it is the first texture's. */
  mix(blend: Uint8Array | undefined, from: number, into: Color): void {
    let [red, green, blue, sum] = [0, 0, 0, 0];
    for (let channel = 0; channel < this.layers.length; channel++) {
      const { r, g, b } = this.layers[channel].colour;
      // As in paint.glsl, the greatest weight counts for more than its share.
      const weight = (blend?.[from + channel] ?? 0) ** 3 + Number(channel === 0);
      red += r * weight;
      green += g * weight;
      blue += b * weight;
      sum += weight;
    }
    into.setRGB(red / sum, green / sum, blue / sum);
  }

  dispose(): void {
    for (const { image } of this.layers) image?.release();
  }

  private choose(textures: readonly GroundTexture[], listed: Assets["listed"]): void {
    const { layerColours, layerGrassiness, layerRockiness } = this.shading.uniforms;
    this.dispose();
    [this.textures, this.listed] = [textures, listed];
    this.changes += 1;
    this.layers = [0, 1, 2, 3].map((channel) => {
      const { name, image, sizeM, ...texture } = textures[channel] ?? textures[0];
      const colour = new Color((image && listed.get(image)?.colour) || texture.colour);
      const { h, s, l } = colour.getHSL({ h: 0, s: 0, l: 0 }, SRGBColorSpace);
      const isGreen = h > 0.16 && h < 0.45 && s > 0.15;
      const isRock = ROCK_NAMES.test(name) || (s < 0.12 && l < 0.7);
      colour.toArray(layerColours.value.elements, channel * 4);
      layerGrassiness.value.setComponent(channel, Number(isGreen && !isRock));
      layerRockiness.value.setComponent(channel, Number(isRock));
      return { colour, sizeM, image: image === undefined ? undefined : this.hold(image) };
    });
  }

  private hold(path: string): Held<Texture> {
    const wraps = [WRAP.repeat, WRAP.repeat] as const;
    return this.models.holdPicture({ path, wraps, isCrisp: false, isColour: true });
  }
}
