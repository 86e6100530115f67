// The tools, and what each is set to.
import type { Shape } from "./brushes/footprint.js";

export const TOOLS = {
  raise: {
    title: "Raise",
    key: "1",
    verb: "raised",
    hint: "Hold to raise the ground. Shift lowers it.",
  },
  lower: {
    title: "Lower",
    key: "2",
    verb: "lowered",
    hint: "Hold to lower the ground. Shift raises it.",
  },
  flatten: {
    title: "Flatten",
    key: "3",
    verb: "flattened",
    hint: "Drag to spread the height at which you start.",
  },
  roughen: { title: "Roughen", key: "4", verb: "roughened", hint: "Hold to add bumps." },
  smooth: {
    title: "Smooth",
    key: "5",
    verb: "smoothed",
    hint: "Hold to even out bumps and edges.",
  },
  paint: {
    title: "Paint",
    key: "6",
    verb: "painted",
    hint: "Drag to paint.",
  },
  place: {
    title: "Place",
    key: "7",
    verb: "placed an object on",
    hint: "Click to place one object. Drag to turn it.",
  },
  scatter: {
    title: "Scatter",
    key: "8",
    verb: "scattered objects on",
    hint: "Drag to scatter objects. Shift removes those of this kind.",
  },
  clear: {
    title: "Clear",
    key: "9",
    verb: "removed objects from",
    hint: "Drag to remove every object under the brush.",
  },
  select: {
    title: "Select",
    key: "0",
    verb: "moved objects on",
    hint: "Click or drag a box; Shift adds. Drag an object to move it.",
  },
} as const;

export type Tool = keyof typeof TOOLS;

export interface Settings {
  tool: Tool;
  shape: Shape;
  /** From one side of the brush to the other. */
  sizeM: number;
  /** These three and `variation` are from 0 to 1. */
  strength: number;
  softness: number;
  opacity: number;
  texture: number;
  /** Absent until one is chosen, when the first is used. */
  kind: number | undefined;
  spacingM: number;
  /** The share of a turn over which new objects' yaws are spread. */
  variation: number;
}

export const FIRST_SETTINGS: Settings = {
  tool: "raise",
  shape: "round",
  sizeM: 24,
  strength: 0.4,
  softness: 0.8,
  opacity: 1,
  texture: 1,
  kind: undefined,
  spacingM: 6,
  variation: 1,
};

/** A smaller brush could miss every sample, and a larger one would be slow. */
export function sizeRangeM(spacingM: number): [number, number] {
  return [Math.ceil(2 * spacingM), Math.floor(80 * spacingM)];
}
