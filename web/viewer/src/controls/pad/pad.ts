// Reads a gamepad from a timer, so that a slow frame delays no input, and plays or works a menu with it.
import type { Help } from "../../hud/help.js";
import type { Desk } from "../../panels/desk.js";
import { noteDevice } from "../device.js";
import type { Gaze } from "../gaze.js";
import type { Keys } from "../keys.js";
import type { Steering } from "../steering.js";
import { type Stick, stickOf } from "../stick.js";
import { type Button, BUTTONS } from "./layout.js";
import { Menus } from "./menus.js";

const POLL_MS = 12;
/** A poll that a busy page held up must not swing the camera round. */
const LONGEST_STEP_S = 0.1;
const DEAD_ZONE = 0.18;
const RADIANS_PER_S = { across: 3.2, down: 2 };
const CENTRED: Stick = { x: 0, y: 0 };

interface Reading {
  down: ReadonlySet<Button>;
  left: Stick;
  right: Stick;
}

export class Pad {
  private readonly menus: Menus;
  private timer: ReturnType<typeof setInterval> | undefined;
  private polledAtMs = 0;
  private last: Reading = { down: new Set(), left: CENTRED, right: CENTRED };
  private isLeaning = false;
  /** The key that each button holds, which it lets go even if the layout has changed since. */
  private readonly holding = new Map<Button, string>();

  constructor(
    private readonly keys: Keys,
    private readonly gaze: Gaze,
    private readonly steering: Steering,
    private readonly help: Help,
    private readonly desk: Desk,
  ) {
    this.menus = new Menus(desk);
  }

  /** Polls for as long as a pad is connected. */
  watch(): void {
    const adapt = () => {
      clearInterval(this.timer);
      if (connectedPads().length > 0) this.timer = setInterval(() => this.poll(), POLL_MS);
      this.poll();
    };
    addEventListener("gamepadconnected", adapt);
    addEventListener("gamepaddisconnected", adapt);
    adapt();
  }

  private poll(): void {
    const nowMs = performance.now();
    const elapsedS = Math.min((nowMs - this.polledAtMs) / 1000, LONGEST_STEP_S);
    this.polledAtMs = nowMs;
    // Two windows side by side are two players, and only one of them has the pad.
    const reading = read(document.hasFocus() ? connectedPads() : []);
    const { down, left, right } = reading;
    const pressed = [...down].filter((button) => !this.last.down.has(button));
    if (pressed.length > 0 || left.x || left.y || right.x || right.y) noteDevice("pad");
    this.last = reading;

    const isInMenu = this.menus.work(pressed, down, left, nowMs);
    for (const [button, code] of this.holding) {
      if (down.has(button) && !isInMenu) continue;
      this.holding.delete(button);
      this.keys.release(code);
    }
    if (!isInMenu) for (const button of pressed) this.press(button);
    this.move(isInMenu ? CENTRED : left);
    if (!isInMenu || !this.menus.scroll(right.y * elapsedS)) this.look(right, elapsedS);
  }

  private press(button: Button): void {
    const code = this.codeFor(button);
    if (code === undefined) return void (button === "RS" && this.gaze.stepZoom());
    this.holding.set(button, code);
    this.keys.press(code);
  }

  private codeFor(button: Button): string | undefined {
    const { help } = this;
    if (button === "Back") return help.isFree("N") ? "KeyN" : undefined;
    const hasEscape = !help.isFree("Escape") || !document.getElementById("map")?.hidden;
    if (button === "B" && !hasEscape && this.desk.client.world?.viewer.crouches) return "KeyC";
    return [...help.buttons].find(([, each]) => each === button)?.[0];
  }

  /** A pad at rest leaves the steering to a stick on the screen. */
  private move({ x, y }: Stick): void {
    const isLeaning = x !== 0 || y !== 0;
    if (isLeaning || this.isLeaning) this.steering.lean({ forward: -y, right: x });
    this.isLeaning = isLeaning;
  }

  /** The square of the lean gives fine aim near the middle. */
  private look({ x, y }: Stick, elapsedS: number): void {
    const share = Math.hypot(x, y) * elapsedS;
    if (share > 0) this.gaze.turn(x * share * RADIANS_PER_S.across, y * share * RADIANS_PER_S.down);
  }
}

function connectedPads(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad): pad is Gamepad => pad?.mapping === "standard");
  } catch {
    // Some browsers have no pads on plain HTTP, or in a frame.
    return [];
  }
}

/** All pads act as one. */
function read(pads: Gamepad[]): Reading {
  const stick = (first: number) =>
    pads
      .map(({ axes }) => stickOf(axes[first] ?? 0, axes[first + 1] ?? 0, DEAD_ZONE))
      .find(({ x, y }) => x !== 0 || y !== 0) ?? CENTRED;
  const down = BUTTONS.filter((_, at) => pads.some(({ buttons }) => buttons[at]?.pressed));
  return { down: new Set(down), left: stick(0), right: stick(2) };
}
