// How much is drawn. The player's choice is remembered, and the address can override it.
import { load, store } from "./identity/storage.js";

export const QUALITY_NAMES = ["low", "medium", "high"] as const;
export type QualityName = (typeof QUALITY_NAMES)[number];

export interface Quality {
  readonly maxPixelRatio: number;
  /** A height may be wrong by this share of its distance. */
  readonly groundTolerance: number;
  /** On rough ground the tolerance gives way to this limit, all round the camera. */
  readonly maxChunkSplits: number;
  readonly grassRadiusM: number;
  /** The share of its `range_m` within which an object is drawn. */
  readonly objectRange: number;
  readonly stillShadowTexels: number;
  /** The maps that are drawn in each frame: a close one, and perhaps a wide one. */
  readonly shadows: readonly { readonly sideM: number; readonly texels: number }[];
  /** Otherwise they have only a blob. */
  readonly entitiesCastShadows: boolean;
}

export const QUALITIES: Record<QualityName, Quality> = {
  low: {
    maxPixelRatio: 1,
    groundTolerance: 0.004,
    maxChunkSplits: 60,
    grassRadiusM: 14,
    objectRange: 0.6,
    stillShadowTexels: 2048,
    shadows: [{ sideM: 120, texels: 1024 }],
    entitiesCastShadows: false,
  },
  medium: {
    maxPixelRatio: 2,
    groundTolerance: 0.0022,
    maxChunkSplits: 120,
    grassRadiusM: 24,
    objectRange: 1,
    stillShadowTexels: 4096,
    shadows: [
      { sideM: 56, texels: 2048 },
      { sideM: 320, texels: 2048 },
    ],
    entitiesCastShadows: true,
  },
  high: {
    maxPixelRatio: 3,
    groundTolerance: 0.0012,
    maxChunkSplits: 220,
    grassRadiusM: 42,
    objectRange: 1,
    stillShadowTexels: 4096,
    shadows: [
      { sideM: 80, texels: 4096 },
      { sideM: 600, texels: 4096 },
    ],
    entitiesCastShadows: true,
  },
};

const STORAGE_KEY = "throng.drawing";

export function rememberedQuality(): QualityName | undefined {
  const kept = load<{ quality: string }>("localStorage", STORAGE_KEY)?.quality;
  return QUALITY_NAMES.find((name) => name === kept);
}

export function rememberQuality(quality: QualityName): void {
  store("localStorage", STORAGE_KEY, { quality });
}
