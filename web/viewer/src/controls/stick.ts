// The lean of a stick, on a pad or on the screen.

/** To the right and down. It is no longer than 1. */
export interface Stick {
  x: number;
  y: number;
}

/** Zero within the dead zone, and growing evenly from its edge. */
export function stickOf(x: number, y: number, deadZone: number): Stick {
  const length = Math.hypot(x, y);
  if (!(length > deadZone)) return { x: 0, y: 0 };
  const scale = (Math.min(length, 1) - deadZone) / (1 - deadZone) / length;
  return { x: x * scale, y: y * scale };
}
