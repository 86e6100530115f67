// Gives each of a world's keys a button of a standard pad.
import type { Binding } from "../bindings.js";

/** By their places in the standard mapping, under the names on an Xbox pad. */
export const BUTTONS = [
  "A",
  "B",
  "X",
  "Y",
  "LB",
  "RB",
  "LT",
  "RT",
  "Back",
  "Start",
  "LS",
  "RS",
  "↑",
  "↓",
  "←",
  "→",
] as const;
export type Button = (typeof BUTTONS)[number];

const FIXED: [code: string, Button][] = [
  ["Space", "A"],
  ["Escape", "B"],
  ["ShiftLeft", "LS"],
];
const USUAL: Record<string, Button | undefined> = { KeyE: "X", Mouse1: "RT", Mouse2: "LT" };
const SPARE: readonly Button[] = ["X", "Y", "RB", "LB", "RT", "LT", "↑", "→", "↓", "←"];

/** By each key's code. Keys that come after the buttons have run out are left out. */
export function layOut(bindings: readonly Binding[], dashes: boolean): Map<string, Button> {
  const buttons = new Map(FIXED);
  if (dashes) buttons.set("KeyQ", "RS");
  for (const { code } of bindings) {
    const usual = USUAL[code];
    if (usual) buttons.set(code, usual);
  }
  const spare = SPARE.filter((button) => ![...buttons.values()].includes(button));
  for (const { code } of bindings) {
    const button = buttons.has(code) ? undefined : spare.shift();
    if (button) buttons.set(code, button);
  }
  return buttons;
}
