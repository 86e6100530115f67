// The stick on the screen, which one finger leans.
import { find } from "../../hud/page.js";
import type { Steering } from "../steering.js";
import { stickOf } from "../stick.js";

const REACH_PX = 48;
const DEAD_ZONE = 0.12;
/** In first person, a finger this many reaches out sprints. */
const SPRINT_REACHES = 1.4;

export function steerByStick(steering: Steering): void {
  const [base, knob] = [find("stick", HTMLElement), find("stick-knob", HTMLElement)];
  let finger: { id: number; x: number; y: number } | undefined;
  const lean = (rightPx: number, downPx: number) => {
    const { x, y } = stickOf(rightPx / REACH_PX, downPx / REACH_PX, DEAD_ZONE);
    knob.style.translate = `${x * REACH_PX}px ${y * REACH_PX}px`;
    const sprints = Math.hypot(rightPx, downPx) > SPRINT_REACHES * REACH_PX;
    steering.lean({ forward: -y, right: x }, sprints);
  };
  const move = ({ pointerId, clientX, clientY }: PointerEvent) => {
    if (pointerId === finger?.id) lean(clientX - finger.x, clientY - finger.y);
  };
  const letGo = () => {
    finger = undefined;
    lean(0, 0);
  };
  base.addEventListener("pointerdown", (event) => {
    const { left, top, width, height } = base.getBoundingClientRect();
    finger ??= { id: event.pointerId, x: left + width / 2, y: top + height / 2 };
    move(event);
  });
  // These are the window's, since a panel that opens hides the stick from under the finger.
  addEventListener("pointermove", move);
  for (const type of ["pointerup", "pointercancel"] as const)
    addEventListener(type, ({ pointerId }) => pointerId === finger?.id && letGo());
  addEventListener("blur", letGo);
}
