// Finds the control that lies next to another, in one of four directions.
import type { Stick } from "../stick.js";

export type Box = Pick<DOMRect, "left" | "top" | "right" | "bottom">;

/** Being out of line counts for this many times as much as being further on. */
const ASIDE_WEIGHT = 3;
/** Of controls that are equally in line, the one nearest to the middle wins. */
const OFF_MIDDLE_WEIGHT = 0.05;
const OVERLAP_PX = 4;

/** Its place in `boxes`, or -1 if nothing lies that way. `way` is along one axis. */
export function neighbour(from: Box, boxes: readonly Box[], way: Stick): number {
  const spans = (box: Box) => {
    const [across, down] = [
      [box.left, box.right],
      [box.top, box.bottom],
    ];
    const [along, aside] = way.x === 0 ? [down, across] : [across, down];
    return { along: way.x + way.y > 0 ? along : [-along[1], -along[0]], aside };
  };
  const start = spans(from);
  return cheapest(boxes, (box) => {
    const { along, aside } = spans(box);
    const aheadPx = along[0] - start.along[1];
    if (aheadPx < -OVERLAP_PX) return Infinity;
    const asidePx = Math.max(aside[0] - start.aside[1], start.aside[0] - aside[1], 0);
    const offMiddlePx = Math.abs(aside[0] + aside[1] - start.aside[0] - start.aside[1]) / 2;
    // Up and down go row by row, so that no control can be stepped over.
    const weight = way.x === 0 ? OFF_MIDDLE_WEIGHT : ASIDE_WEIGHT;
    return aheadPx + weight * asidePx + OFF_MIDDLE_WEIGHT * offMiddlePx;
  });
}

/** The place of the one whose corner is nearest to that of `from`, or -1 if there are none. */
export function nearest(from: Box, boxes: readonly Box[]): number {
  return cheapest(boxes, ({ left, top }) => Math.hypot(left - from.left, top - from.top));
}

function cheapest(boxes: readonly Box[], costOf: (box: Box) => number): number {
  const costs = boxes.map(costOf);
  const least = Math.min(...costs);
  return least === Infinity ? -1 : costs.indexOf(least);
}
