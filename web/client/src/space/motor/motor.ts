// The motor: one tick of an avatar's movement.
//
// In this folder every operation is in the same order as the server's, so that the two agree to
// the bit.
import type { Input } from "../../wire/input.js";
import type { Collider } from "../../wire/look.js";
import type { ListedPrefab } from "../../wire/schema.js";
import type { MotorSettings, WorldMessage } from "../../wire/world.js";
import { type Body, groundM } from "../body.js";
import type { Scene } from "../scene.js";
import { drive } from "./driving.js";
import type { Hull } from "./room.js";
import { walk } from "./walking.js";

/** Each is a part of the height. */
export const CROUCHED = 0.65;
export const EYE = 0.9;

export class Motor {
  readonly settings: MotorSettings;
  readonly tickS: number;
  private readonly prefabs: readonly ListedPrefab[];

  constructor(
    world: WorldMessage,
    readonly scene: Scene,
  ) {
    this.settings = world.motor;
    this.tickS = 1 / world.tickRate;
    this.prefabs = world.schema.prefabs;
  }

  /** The body one tick later. It neither leaves nor enters a place that has yet to load. */
  step(body: Body, input: Input): Body {
    const next = this.tryStep(body, input);
    if (next) return next;
    const yaw = body.vehicle === undefined ? input.yaw : body.heading;
    return { ...this.seated(body), vx: 0, vy: 0, vz: 0, yaw };
  }

  /** Gives nothing if the body must wait for a place to load. */
  tryStep(body: Body, input: Input): Body | undefined {
    const { scene } = this;
    if (body.support === "parent") return { ...body, yaw: input.yaw };
    if (!scene.isStreamed) return this.advance(body, input);
    const next = scene.isReady(body) && this.advance(this.seated(body), input);
    return next && scene.isReady(next) ? next : undefined;
  }

  /** The cylinder that a body's motor moves. A vehicle's is as wide as its collider's mean side. */
  hull(body: Body): Hull {
    const { radiusM, heightM, stepM } = this.settings;
    const size = this.driven(body)?.declared.collider?.size;
    return size
      ? { radiusM: (size[0] + size[2]) / 4, heightM: Math.max(size[1], heightM), stepM }
      : { radiusM, heightM: this.heightM(body.crouched), stepM };
  }

  /** What rays strike of an avatar. */
  avatarCollider(crouched: boolean): Collider {
    const widthM = 2 * this.settings.radiusM;
    return { shape: "cylinder", size: [widthM, this.heightM(crouched), widthM] };
  }

  eyeM(crouched: boolean): number {
    return this.heightM(crouched) * EYE;
  }

  private advance(body: Body, input: Input): Body {
    const vehicle = this.driven(body)?.vehicle;
    return vehicle ? drive(this, body, input, vehicle) : walk(this, body, input);
  }

  /** The ground may have come, or been reshaped, since the last step. */
  private seated(body: Body): Body {
    return body.grounded ? { ...body, y: groundM(this.scene.terrain, body.x, body.z) } : body;
  }

  private heightM(crouched: boolean): number {
    return crouched ? this.settings.heightM * CROUCHED : this.settings.heightM;
  }

  private driven({ vehicle }: Body): ListedPrefab | undefined {
    return vehicle === undefined ? undefined : this.prefabs.at(vehicle);
  }
}
