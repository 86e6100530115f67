// What the viewer gives a world's client module. Worlds depend on these types, so they only ever grow.
import type { Client, Entity, Fields, Outcome, WorldTypes, Vec3 } from "./api.js";

/**
 * The default export of `client/main.js`. It is called once the player is in the world, and again
 * after each change to `client/` and each rejoin. It may return a function that cleans up.
 */
export type ClientModule<T extends WorldTypes = WorldTypes> = (
  viewer: Viewer<T>,
) => void | (() => void) | Promise<void | (() => void)>;

/** All that is added through this, the client's listeners too, is removed when the module stops. */
export interface Viewer<T extends WorldTypes = WorldTypes> {
  readonly client: Client<T>;
  /** Empty, and as large as the window. Clicks pass through it, unless a child's CSS takes them. */
  readonly element: HTMLElement;
  /** The way that the camera looks, in radians: zero faces +z, a quarter turn faces +x. */
  readonly yaw: number;
  /** In radians: above zero looks up. */
  readonly pitch: number;
  /** Magnifies the view and slows the mouse to match. It starts at 1, and goes up to 10. */
  zoom: number;
  /** The time of day, from 0 to 24: the sun rises at 6 and sets at 18. Unset, it is fixed daylight. */
  hour: number | undefined;
  /** What the player used last. */
  readonly device: Device;
  /** Aborts when the module stops. Pass it to `addEventListener` and `fetch`. */
  readonly signal: AbortSignal;
  /** Calls `f` after each frame. Returns a function that stops the calls. */
  onFrame(f: (elapsedS: number) => void): () => void;
  /**
   * Calls `f` on each press and release of a key, named as an action's `key` is. With `help` the
   * key is listed, and gets a button on a pad and on a touch screen.
   */
  onKey(key: string, f: (down: boolean) => void, help?: string): () => void;
  /** As `onKey`, but nothing else gets the key until it is given back. It may be `"Escape"`. */
  takeKey(key: string, f: (down: boolean) => void, help?: string): () => void;
  /** What to tell the player to press for a key: its name, a pad's button, or nothing on touch. */
  keyName(key: string): string;
  /** Offers something to do at an entity, as an action's prompt does. Returns what withdraws it. */
  addPrompt(options: PromptOptions<T>): () => void;
  /** Adds a panel, which starts closed. */
  addPanel(options: PanelOptions): Panel;
  /** Opens one of the viewer's own panels, if the world has it. */
  openPanel(panel: BuiltInPanel): void;
  /** Shows a line for a moment, where the viewer shows refusals. */
  notify(text: string): void;
  /**
   * Draws a translucent copy of a prefab's look, once it has an `at`. A look that depends on fields
   * reads them from `components`.
   */
  addPreview(prefab: string, components?: Record<string, Fields>): Preview;
  /** Draws a circle on the ground, once it has an `at`. */
  addRing(): Ring;
  /** Calls `f` with the answer to each action that the viewer sent from its key. */
  onOutcome(f: (action: keyof T["actions"] & string, outcome: Outcome) => void): () => void;
  /** Where a point of the world was in the last frame. Nothing if it is behind the camera. */
  toScreen(at: Vec3): ScreenPoint | undefined;
  /** Links a style sheet of the `client/` folder, such as `"style.css"`. */
  addStyle(path: string): Promise<void>;
  /** Plays one of the viewer's sounds or a world's sound file, from a point if one is given. */
  playSound(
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

export type Device = "keyboard" | "pad" | "touch";

export type BuiltInPanel =
  "account" | "appearance" | "bag" | "crafting" | "journal" | "lobby" | "mail" | "people" | "trade";

/** Of the prompts and the actions on one key, the one with the nearest target wins. */
export interface PromptOptions<T extends WorldTypes = WorldTypes> {
  key: string;
  /** The names of prefabs. */
  targets: readonly string[];
  rangeM: number;
  /** A function passes over an entity by returning nothing. */
  text: string | ((entity: Entity<T>) => string | undefined);
  use(entity: Entity<T>): void;
}

export interface PanelOptions {
  title: string;
  /** Opens and closes it, and gives it a button in the dock. */
  key?: string;
  /** The `d` of an SVG path, which is stroked on a grid of 20. */
  icon?: string;
}

export interface Panel {
  /** Its body, to fill. A pad reaches the buttons and fields in it. */
  readonly element: HTMLElement;
  readonly isOpen: boolean;
  title: string;
  /** A count on its button in the dock. Zero shows none. */
  badge: number;
  open(): void;
  close(): void;
  /** Shows a line at its foot until it closes, such as why something was refused. */
  say(text: string, tone?: "bad" | "good"): void;
  /** Each returns a function that stops the calls. */
  onOpen(f: () => void): () => void;
  onClose(f: () => void): () => void;
}

export interface Preview {
  /** Its base. Without a `y` it stands on the ground. */
  at: { x: number; y?: number; z: number } | undefined;
  yaw: number;
  /** Green if true, as it starts, and red if false. */
  isValid: boolean;
  remove(): void;
}

export interface Ring {
  at: { x: number; z: number } | undefined;
  /** It starts at 1. */
  radiusM: number;
  /** As `#rrggbb`. It starts white. */
  colour: string;
  remove(): void;
}

/** In CSS pixels from the top left of {@link Viewer.element}. */
export interface ScreenPoint {
  x: number;
  y: number;
  /** From the camera. */
  distanceM: number;
  /** False if the point is beyond the window's edge. */
  isOnScreen: boolean;
}
