// What the worker makes of a model or an image: arrays and bitmaps that are ready for the GPU.

/** A rig's matrices are uploaded as a texture this wide. skinning.glsl has the same number. */
export const RIG_COLUMNS = 1024;

export interface DecodedModel {
  readonly surfaces: readonly DecodedSurface[];
  /** Absent if nothing in it moves. */
  readonly rig?: Rig;
  /** The corners of the box about it, at rest. */
  readonly least: readonly number[];
  readonly greatest: readonly number[];
}

/** All of a model's triangles that have one finish. */
export interface DecodedSurface {
  readonly finish: Finish;
  readonly indices: Uint32Array;
  readonly attributes: Readonly<Record<string, Attribute>>;
}

export interface Attribute {
  readonly values: Float32Array | Int16Array | Uint16Array;
  readonly width: number;
  readonly isNormalised: boolean;
}

export function floats(values: ArrayLike<number>, width: number): Attribute {
  return { values: new Float32Array(values), width, isNormalised: false };
}

/** A material, less its colour: that is in the vertices, so that plain ones share a draw call. */
export interface Finish {
  readonly maps: Partial<Record<MapName, Sampling>>;
  readonly glow: readonly number[];
  readonly roughness: number;
  /** What has less alpha is cut out. */
  readonly cutoff: number;
  readonly isBlended: boolean;
  readonly isTwoSided: boolean;
  readonly isLit: boolean;
  /** Whether a look's colour leaves it alone, as the model has other materials for that. */
  readonly keepsColour?: boolean;
}

export type MapName = "colourMap" | "glowMap" | "normalMap";

/** An image, and how it is read. */
export interface Sampling {
  readonly path: string;
  /** glTF's numbers, across and down. */
  readonly wraps: readonly [number, number];
  readonly isCrisp: boolean;
  readonly isColour: boolean;
}

export const WRAP = { repeat: 10497, clamp: 33071, mirror: 33648 };

export interface Rig {
  readonly joints: number;
  /** For each frame and joint, the first three rows of its matrix. Frame 0 is the pose at rest. */
  readonly matrices: Float32Array;
  readonly clips: readonly Clip[];
}

export interface Clip {
  readonly name: string;
  readonly seconds: number;
  /** Its frames are evenly spaced, and the last is at its very end. */
  readonly firstFrame: number;
  readonly lastFrame: number;
}

/** In strips from the top, each small enough to upload within a frame's budget. */
export interface DecodedImage {
  readonly width: number;
  readonly height: number;
  readonly strips: readonly ImageBitmap[];
}

export type Request =
  | { readonly kind: "model"; readonly bytes: Uint8Array<ArrayBuffer> }
  | { readonly kind: "image"; readonly bytes: Uint8Array<ArrayBuffer>; readonly maxTexels: number };

export type Reply = { id: number } & ({ decoded: DecodedModel | DecodedImage } | { error: string });
