// Makes textures of image assets, a strip in each step of the frame's budget.
import {
  ClampToEdgeWrapping,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
  Vector2,
  type WebGLRenderer,
  type Wrapping,
} from "three";
import { type DecodedImage, type Sampling, WRAP } from "./decoding/decoded.js";

const ANISOTROPY = 4;

export function emptyTexture({ width, height }: DecodedImage, sampling: Sampling): Texture {
  const texture = new DataTexture(null, width, height);
  [texture.wrapS, texture.wrapT] = sampling.wraps.map(wrappingOf);
  texture.colorSpace = sampling.isColour ? SRGBColorSpace : NoColorSpace;
  texture.magFilter = sampling.isCrisp ? NearestFilter : LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.anisotropy = ANISOTROPY;
  texture.generateMipmaps = true;
  texture.source.dataReady = false;
  texture.needsUpdate = true;
  return texture;
}

export function* fillTexture(texture: Texture, { strips }: DecodedImage, renderer: WebGLRenderer) {
  renderer.initTexture(texture);
  const corner = new Vector2();
  for (const strip of strips) {
    yield;
    // Each copy would otherwise make the mipmaps again.
    texture.generateMipmaps = strip === strips.at(-1);
    renderer.copyTextureToTexture(new Texture(strip), texture, null, corner);
    corner.y += strip.height;
    strip.close();
  }
}

function wrappingOf(wrap: number): Wrapping {
  if (wrap === WRAP.clamp) return ClampToEdgeWrapping;
  return wrap === WRAP.mirror ? MirroredRepeatWrapping : RepeatWrapping;
}
