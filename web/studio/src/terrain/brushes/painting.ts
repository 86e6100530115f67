// Mixes a texture into a blend, which is four weights in 32 bits with the first on top.

const FULL = 255;

export function weightsOf(blend: number): number[] {
  return [24, 16, 8, 0].map((shift) => (blend >>> shift) & FULL);
}

export function blendOf(weights: readonly number[]): number {
  const byte = (weight: number) => Math.min(Math.max(Math.round(weight), 0), FULL);
  return weights.reduce((blend, weight) => blend * 256 + byte(weight), 0);
}

/** At a `cover` of one, only the texture is left. Weights may have any sum, and come out with 255. */
export function paint(blend: number, texture: number, cover: number): number {
  const weights = blend === 0 ? [FULL, 0, 0, 0] : weightsOf(blend);
  const sum = weights.reduce((total, weight) => total + weight);
  const mix = (weight: number, at: number) =>
    FULL * ((weight / sum) * (1 - cover) + (at === texture ? cover : 0));
  return blendOf(weights.map(mix));
}
