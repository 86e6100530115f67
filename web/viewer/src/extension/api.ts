// What a world's client module is given. Worlds depend on these types, so they only ever grow.
import type { Client, Outcome, Types, Vec3 } from "@throng/client";

/**
 * The default export of `client/main.js`. It is called once the player is in the world, and again
 * after each change to `client/` and each rejoin. It may return a function that cleans up.
 */
export type ClientModule<T extends Types = Types> = (
  viewer: Viewer<T>,
) => void | (() => void) | Promise<void | (() => void)>;

/** All that is added through this, the client's listeners too, is removed when the module stops. */
export interface Viewer<T extends Types = Types> {
  readonly client: Client<T>;
  /** Empty, and as large as the window. Clicks pass through it, unless a child's CSS takes them. */
  readonly element: HTMLElement;
  /** The way that the camera looks, in radians: zero faces +z, a quarter turn faces +x. */
  readonly yaw: number;
  /** In radians: above zero looks up. */
  readonly pitch: number;
  /** Magnifies the view and slows the mouse to match. It starts at 1, and goes up to 10. */
  zoom: number;
  /** Aborts when the module stops. Pass it to `addEventListener` and `fetch`. */
  readonly signal: AbortSignal;
  /** Calls `f` after each frame. Returns a function that stops the calls. */
  onFrame(f: (elapsedS: number) => void): () => void;
  /** Calls `f` on each press and release of a key, named as an action's `key` is. */
  onKey(key: string, f: (down: boolean) => void, help?: string): () => void;
  /** Calls `f` with the answer to each action that the viewer sent from its key. */
  onOutcome(f: (action: keyof T["actions"] & string, outcome: Outcome) => void): () => void;
  /** Where a point of the world was in the last frame. Nothing if it is behind the camera. */
  toScreen(at: Vec3): ScreenPoint | undefined;
  /** Links a style sheet of the `client/` folder, such as `"style.css"`. */
  addStyle(path: string): Promise<void>;
  /** Plays one of the viewer's sounds or a world's sound file, from a point if one is given. */
  play(
    sound: "shot" | "boom" | "chime" | "thud" | "whoosh" | `${string}/${string}`,
    at?: Vec3,
  ): void;
  /** Hides a part of the viewer's own display, which the module draws in its own way. */
  hide(
    part:
      | "crosshair"
      | "dock"
      | "keys"
      | "labels"
      | "markers"
      | "minimap"
      | "overlay"
      | "prompt"
      | "tracker",
  ): void;
}

/** In CSS pixels from the top left of {@link Viewer.element}. */
export interface ScreenPoint {
  x: number;
  y: number;
  /** From the camera. */
  distanceM: number;
  /** False if the point is beyond the window's edge. */
  inFrame: boolean;
}
