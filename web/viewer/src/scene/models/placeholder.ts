// What is drawn for a model that failed to load: a magenta cube that nobody takes for art.
import { BoxGeometry } from "three";
import type { DecodedModel } from "./decoding/decoded.js";

const MAGENTA = [1, 0, 1, 1];

export function placeholder(): DecodedModel {
  const { index, attributes } = new BoxGeometry().translate(0, 0.5, 0);
  const plain = (values: ArrayLike<number>, width: number) => ({
    values: new Float32Array(values),
    width,
    isNormalised: false,
  });
  const surface = {
    finish: {
      maps: {},
      glow: [0.2, 0, 0.2],
      roughness: 1,
      cutoff: 0,
      isBlended: false,
      isTwoSided: false,
      isLit: true,
    },
    indices: new Uint32Array(index?.array ?? []),
    attributes: {
      position: plain(attributes.position.array, 3),
      normal: plain(attributes.normal.array, 3),
      paint: plain(Array.from({ length: attributes.position.count }, () => MAGENTA).flat(), 4),
    },
  };
  return { surfaces: [surface], least: [-0.5, 0, -0.5], greatest: [0.5, 1, 0.5] };
}
