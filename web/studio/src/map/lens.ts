// Which part of a plane is on the screen: the world from above, or a drawing.
import type { Bounds } from "../api/values.js";
import { Store } from "../widgets/store.js";

const MARGIN = 0.94;

/** The point at the middle, the pixels to a unit, and the size of the screen in pixels. */
export interface View {
  x: number;
  z: number;
  scale: number;
  width: number;
  height: number;
}

export function toScreen(view: View, x: number, z: number): [number, number] {
  return [(x - view.x) * view.scale + view.width / 2, (z - view.z) * view.scale + view.height / 2];
}

export function fromScreen(view: View, left: number, top: number): [number, number] {
  const { x, z, scale, width, height } = view;
  return [x + (left - width / 2) / scale, z + (top - height / 2) / scale];
}

export function boundsOf(view: View): Bounds {
  return [...fromScreen(view, 0, 0), ...fromScreen(view, view.width, view.height)];
}

/** Its left, top, width and height. */
export function rectangleOf(view: View, bounds: Bounds): [number, number, number, number] {
  const [width, height] = [bounds[2] - bounds[0], bounds[3] - bounds[1]];
  return [...toScreen(view, bounds[0], bounds[1]), width * view.scale, height * view.scale];
}

export function around(x: number, z: number, radius: number): Bounds {
  return [x - radius, z - radius, x + radius, z + radius];
}

export class Lens extends Store<View> {
  /** Kept in sight as the screen changes size, until the user moves. */
  private fitted: { bounds: Bounds; mostScale: number } | undefined;

  constructor(private readonly scales: readonly [least: number, most: number] = [0.01, 64]) {
    super({ x: 0, z: 0, scale: 1, width: 0, height: 0 });
  }

  resize(width: number, height: number): void {
    this.set({ ...this.value, width, height });
    if (this.fitted) this.fit(this.fitted.bounds, this.fitted.mostScale);
  }

  fit(bounds: Bounds, mostScale = Infinity): void {
    this.fitted = { bounds, mostScale };
    const { width, height } = this.value;
    const [x0, z0, x1, z1] = bounds;
    const whole = MARGIN * Math.min(width / (x1 - x0 || 1), height / (z1 - z0 || 1));
    const scale = this.limit(Math.min(whole, mostScale));
    this.set({ x: (x0 + x1) / 2, z: (z0 + z1) / 2, scale, width, height });
  }

  centre(x: number, z: number, leastScale = 0): void {
    this.fitted = undefined;
    this.set({ ...this.value, x, z, scale: Math.max(this.value.scale, leastScale) });
  }

  pan(rightPx: number, downPx: number): void {
    const { x, z, scale } = this.value;
    this.centre(x + rightPx / scale, z + downPx / scale);
  }

  /** What is at that place on the screen stays there. */
  zoom(factor: number, left = this.value.width / 2, top = this.value.height / 2): void {
    const view = this.value;
    const [x, z] = fromScreen(view, left, top);
    const scale = this.limit(view.scale * factor);
    const kept = view.scale / scale;
    this.fitted = undefined;
    this.set({ ...view, x: x + (view.x - x) * kept, z: z + (view.z - z) * kept, scale });
  }

  private limit(scale: number): number {
    return Math.min(Math.max(scale, this.scales[0]), this.scales[1]);
  }
}
