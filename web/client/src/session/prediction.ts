// Runs the player's own avatar ahead of the server, and mends it when the server disagrees.
import type { Pose } from "../api.js";
import { type Body, idleInput, isSameState } from "../space/body.js";
import type { Motor } from "../space/motor/motor.js";
import { blend } from "../space/reckoning.js";
import { clamp, distance } from "../space/vector.js";
import { yawToRadians } from "../space/yaw.js";
import { type Input, MAX_INPUTS, NO_INPUT } from "../wire/input.js";
import { Fade } from "./fade.js";

/** Inputs that the server has not confirmed are forgotten past this many. */
const MAX_UNCONFIRMED = 128;

export class Prediction {
  /** The last step had to wait for a place to load. */
  isHeldUp = false;
  /** The steps that the server has not confirmed, ending with `tick`'s. */
  private unconfirmed: { input: Input; result: Body }[] = [];
  private readonly fade = new Fade();

  constructor(
    /** The body after `tick`. */
    public body: Body,
    public tick: number,
  ) {}

  /**
   * Where the avatar must wait for a place to load, the input is sent as an idle one. The server has
   * that place, and would walk the avatar on.
   */
  step(motor: Motor, wanted: Input): void {
    const next = motor.tryStep(this.body, wanted);
    const input = next ? wanted : { ...NO_INPUT, yaw: wanted.yaw, pitch: wanted.pitch };
    this.isHeldUp = !next;
    this.body = next ?? motor.step(this.body, input);
    this.tick++;
    if (this.unconfirmed.length === MAX_UNCONFIRMED) this.unconfirmed.shift();
    this.unconfirmed.push({ input, result: this.body });
  }

  /** Passes over ticks that the server will have stood idle for. */
  skipTo(tick: number): void {
    this.tick = tick;
    this.unconfirmed = [];
  }

  /** The newest inputs that the server may lack, oldest first, ending with `tick`'s. */
  inputsToSend(): Input[] {
    return this.unconfirmed.slice(-MAX_INPUTS).map((step) => step.input);
  }

  /** Takes the server's body after `tick`. Returns how far that moved the prediction, in metres. */
  reconcile(motor: Motor, inputTick: number, tick: number, truth: Body): number {
    const ahead = Math.max(this.tick - tick, 0);
    const confirmed = Math.max(this.unconfirmed.length - ahead, 0);
    const predicted = this.unconfirmed.splice(0, confirmed).pop();
    if (this.tick >= tick && predicted && isSameState(predicted.result, truth)) return 0;

    let body = { ...truth, yaw: this.body.yaw };
    const skipped = Math.min(ahead, MAX_UNCONFIRMED) - this.unconfirmed.length;
    for (let done = 0; done < skipped; done++) body = motor.step(body, idleInput(body));
    for (const step of this.unconfirmed) body = step.result = motor.step(body, step.input);
    const before = this.body;
    this.body = body;
    this.tick = Math.max(this.tick, tick);
    this.fade.absorb(inputTick, before, body);
    return distance(body, before);
  }

  /**
   * Looks ahead into the tick to come with the controls as they are now, so that a key press
   * shows on the next frame and not on the next tick.
   */
  drawn(motor: Motor, inputTick: number, input: Input, out: Pose): Pose {
    const { body } = this;
    const { x, y, z, yaw } = motor.step(body, input);
    out.x = body.x;
    out.y = body.y;
    out.z = body.z;
    // On foot the controls turn it at once; a vehicle turns as it goes.
    out.yaw = yawToRadians(body.vehicle === undefined ? yaw : body.heading);
    blend(out, { x, y, z, yaw: yawToRadians(yaw) }, clamp(inputTick - this.tick, 0, 1));
    this.fade.addTo(out, inputTick);
    return out;
  }
}
