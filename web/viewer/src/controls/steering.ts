// Turns keys and sticks into the avatar's controls as the events arrive, so a slow frame delays no input.
import type { Controls } from "@throng/client";
import type { Connection } from "../connection.js";
import type { Gaze } from "./gaze.js";
import { codeOf, type Keys } from "./keys.js";
import { aimOf, aims } from "./viewpoint.js";

const KEYS = {
  ahead: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  shift: ["ShiftLeft", "ShiftRight"],
  jump: ["Space"],
  crouch: ["KeyC"],
  dash: ["KeyQ"],
};
const MOTOR_CODES = new Set(Object.values(KEYS).flat());
/** From behind the avatar, what the crosshair covers changes even while the mouse rests. */
const REAIM_MS = 50;

/** Each is from -1 to 1, and together they are no longer than 1. */
export interface Lean {
  forward: number;
  right: number;
}

export class Steering {
  private stick: Lean = { forward: 0, right: 0 };
  private isStickSprinting = false;

  constructor(
    private readonly connection: Connection,
    private readonly keys: Keys,
    private readonly gaze: Gaze,
  ) {
    keys.listen((code, down) => {
      if (MOTOR_CODES.has(code)) this.send();
      return this.setInputs(code, down) || MOTOR_CODES.has(code);
    });
    gaze.onChange = () => this.send();
    setInterval(() => {
      if (gaze.viewpoint !== "eyes" && aims(connection.client.world)) this.send();
    }, REAIM_MS);
  }

  /** From a pad or a touch screen. The second has no key to sprint with, so it says when to. */
  lean(stick: Lean, sprints = false): void {
    this.stick = stick;
    this.isStickSprinting = sprints;
    this.send();
  }

  send(): void {
    const { client } = this.connection;
    const isDown = (codes: string[]) => codes.some((code) => this.keys.isDown(code));
    const settings = client.world?.viewer;
    const forward = Number(isDown(KEYS.ahead)) - Number(isDown(KEYS.back)) || this.stick.forward;
    const right = Number(isDown(KEYS.right)) - Number(isDown(KEYS.left)) || this.stick.right;
    client.setControls({
      sprint: this.isStickSprinting || isDown(KEYS.shift) === (settings?.camera === "first_person"),
      jump: isDown(KEYS.jump),
      crouch: isDown(KEYS.crouch) && settings?.crouches === true,
      dash: isDown(KEYS.dash) && settings?.dashes === true,
      ...this.movement(forward, right),
    });
  }

  private movement(forward: number, right: number): Partial<Controls> {
    const { gaze } = this;
    if (!gaze.followsAvatar) return { forward: 0, right: 0 };
    if (gaze.viewpoint !== "orbit") {
      return { forward, right, ...aimOf(this.connection.client, gaze) };
    }
    if (forward === 0 && right === 0) return { forward, right };
    // The pitch steers a swimmer or a climber, who must not sink because the camera looks down.
    const yaw = gaze.yaw - Math.atan2(right, forward);
    return { forward: Math.min(Math.hypot(forward, right), 1), right: 0, yaw, pitch: gaze.tilt };
  }

  /** Returns whether the world has an input on this key. */
  private setInputs(code: string, down: boolean): boolean {
    const { client } = this.connection;
    const inputs = [...(client.world?.inputs.values() ?? [])];
    const bound = inputs.filter(({ key }) => key !== undefined && codeOf(key) === code);
    for (const { name } of bound) client.setInput(name, down);
    return bound.length > 0;
  }
}
