// Moves the free camera with the mouse and the keys.
import { isTyping } from "../shell/shortcuts.js";
import type { Orbit } from "./orbit.js";

const RADIANS_PER_PX = 0.005;
const ZOOM_PER_PX = 0.0015;
/** By `WheelEvent.deltaMode`: pixels, lines and pages. */
const PX_PER_WHEEL_UNIT = [1, 32, 400];
const PER_S = { pan: 1, turn: 1.6, zoom: 1.5, hurry: 3 };
/** They go by their place on the keyboard. */
const KEYS = /^Key[WASDQEZX]$/;

export class Steering {
  /** Whether the primary button is a tool's. It then turns the camera only with Alt. */
  hasTool = false;
  private readonly held = new Set<string>();
  private hurries = false;

  constructor(private readonly orbit: Orbit) {}

  /** Whether a key moves the camera now. */
  get isMoving(): boolean {
    return this.held.size > 0;
  }

  /** Whether a press is the camera's. */
  takes({ button, altKey }: PointerEvent): boolean {
    return button !== 0 || altKey || !this.hasTool;
  }

  listen(canvas: HTMLCanvasElement, signal: AbortSignal): void {
    this.listenToDrags(canvas, signal);
    const zoom = (event: WheelEvent) => {
      event.preventDefault();
      this.orbit.zoom(Math.exp(event.deltaY * PX_PER_WHEEL_UNIT[event.deltaMode] * ZOOM_PER_PX));
    };
    canvas.addEventListener("wheel", zoom, { passive: false, signal });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    const note = (event: KeyboardEvent) => {
      this.hurries = event.shiftKey;
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (isChord) this.held.clear();
      else if (event.type === "keyup") this.held.delete(event.code);
      else if (KEYS.test(event.code) && !isTyping(event)) this.held.add(event.code);
    };
    addEventListener("keydown", note, { signal });
    addEventListener("keyup", note, { signal });
    addEventListener("blur", () => this.held.clear(), { signal });
  }

  advance(elapsedS: number): void {
    const { orbit, held } = this;
    const axis = (more: string, less: string) =>
      (Number(held.has(`Key${more}`)) - Number(held.has(`Key${less}`))) * elapsedS;
    const speed = PER_S.pan * (this.hurries ? PER_S.hurry : 1);
    const [right, ahead] = [axis("D", "A") * speed, axis("W", "S") * speed];
    if (right !== 0 || ahead !== 0) orbit.pan(right, ahead);
    orbit.turn(axis("Q", "E") * PER_S.turn, 0);
    orbit.zoom(Math.exp(axis("X", "Z") * PER_S.zoom));
  }

  private listenToDrags(canvas: HTMLCanvasElement, signal: AbortSignal): void {
    let drag: { last: PointerEvent; pans: boolean } | undefined;
    const start = (event: PointerEvent) => {
      if (!this.takes(event)) return;
      // The middle button would start scrolling.
      if (event.button === 1) event.preventDefault();
      canvas.setPointerCapture(event.pointerId);
      drag = { last: event, pans: event.button === 1 || event.shiftKey };
    };
    const move = (event: PointerEvent) => {
      if (drag?.last.pointerId !== event.pointerId) return;
      const [right, down] = [event.clientX - drag.last.clientX, event.clientY - drag.last.clientY];
      drag.last = event;
      if (!drag.pans) return this.orbit.turn(-right * RADIANS_PER_PX, -down * RADIANS_PER_PX);
      const foreshortening = Math.max(Math.sin(-this.orbit.gaze.pitch), 0.3);
      this.orbit.pan(-right / canvas.clientHeight, down / canvas.clientHeight / foreshortening);
    };
    canvas.addEventListener("pointerdown", start, { signal });
    canvas.addEventListener("pointermove", move, { signal });
    canvas.addEventListener("lostpointercapture", () => (drag = undefined), { signal });
  }
}
