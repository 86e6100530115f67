// What is drawn for a model that failed to load: a magenta cube that nobody takes for art.
import { BoxGeometry } from "three";
import { type DecodedModel, floats } from "./decoding/decoded.js";

const MAGENTA = [1, 0, 1, 1];

export function placeholder(): DecodedModel {
  const { index, attributes } = new BoxGeometry().translate(0, 0.5, 0);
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
      position: floats(attributes.position.array, 3),
      normal: floats(attributes.normal.array, 3),
      paint: floats(Array.from({ length: attributes.position.count }, () => MAGENTA).flat(), 4),
    },
  };
  return { surfaces: [surface], least: [-0.5, 0, -0.5], greatest: [0.5, 1, 0.5] };
}
