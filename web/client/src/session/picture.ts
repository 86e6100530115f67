// The world as it is drawn at one instant: where things are, and what a ray strikes.
import type { EntityId, Hit, Pose, Vec3 } from "../api.js";
import { type Contact, isSound, type Ray } from "../space/ray.js";
import { newPose } from "../space/reckoning.js";
import { Solid } from "../space/solid.js";
import { moved } from "../space/vector.js";
import { direction, rotate, yawFromRadians } from "../space/yaw.js";
import { type Aim, fineTick } from "../wire/action.js";
import type { Collider } from "../wire/look.js";
import type { Companion } from "./companion.js";
import type { Mirrored } from "./mirrored.js";
import type { Play } from "./play.js";

/** When packets stop coming, entities stop this long after the last. */
const MAX_EXTRAPOLATION_S = 1;
const MAX_ATTACHMENT_DEPTH = 8;

export class Picture {
  private readonly drawnTick: number;

  constructor(
    private readonly play: Play,
    private readonly now: number,
    private readonly companion?: Companion,
  ) {
    const last = play.newestTick + MAX_EXTRAPOLATION_S / play.clock.tickS;
    this.drawnTick = Math.min(play.clock.drawnTick(now), last);
  }

  /** The moment of the avatar's prediction, as a {@link fineTick}. */
  tick(): number {
    return fineTick(this.play.origin, this.inputTick());
  }

  /** Leaves `out` as it was if the entity is not in view. */
  pose(id: EntityId, out = newPose()): Pose | undefined {
    return this.place(id, this.play.mirror.get(id), out, MAX_ATTACHMENT_DEPTH);
  }

  eye(): Vec3 | undefined {
    const { prediction, avatar, motor } = this.play;
    const pose = prediction && this.pose(avatar);
    return pose && { x: pose.x, y: pose.y + motor.eyeM(prediction.body.crouched), z: pose.z };
  }

  /** The first thing on a ray, other than the avatar and what it carries or rides. */
  strike({ from, direction, lengthM }: Ray): Hit | undefined {
    const { mirror, motor, avatar } = this.play;
    const ray = { from, direction, lengthM };
    if (!isSound(ray)) return undefined;
    const ridden = mirror.get(avatar)?.attachment?.parent;
    const pose = newPose();
    let first = motor.scene.strike(ray);
    for (const mirrored of mirror.slots) {
      if (!mirrored) continue;
      const { id } = mirrored.entity;
      if (id === avatar || id === ridden || mirrored.attachment?.parent === avatar) continue;
      ray.lengthM = first?.distanceM ?? ray.lengthM;
      first = this.strikeEntity(mirrored, ray, pose) ?? first;
    }
    return first && { at: moved(from, direction, first.distanceM), ...first };
  }

  /** What an aimed action tells the server of the screen. */
  aim(rangeM: number): Aim {
    const { yaw, pitch } = this.play.input();
    const from = this.eye();
    const id =
      from && this.strike({ from, direction: direction(yaw, pitch), lengthM: rangeM })?.entity;
    const position = id ? this.pose(id) : undefined;
    const target = id && position ? { id, position, yaw: yawFromRadians(position.yaw) } : undefined;
    return { yaw, pitch, drawnTick: fineTick(this.play.origin, this.drawnTick), target };
  }

  private place(
    id: EntityId,
    mirrored: Mirrored | undefined,
    out: Pose,
    depth: number,
  ): Pose | undefined {
    const { play } = this;
    const own = id === play.avatar ? play.prediction : undefined;
    if (!mirrored || (own && own.body.support !== "parent")) {
      return own?.drawn(play.motor, this.inputTick(), play.input(), out);
    }
    // A child has a motion of its own, which places it while its parent is not in the mirror.
    const { attachment, beacon } = mirrored;
    if (
      attachment &&
      depth > 0 &&
      this.place(attachment.parent, play.mirror.get(attachment.parent), out, depth - 1)
    ) {
      return Object.assign(out, moved(out, rotate(attachment, yawFromRadians(out.yaw)), 1));
    }
    if (own) own.drawn(play.motor, this.inputTick(), play.input(), out);
    else mirrored.track.drawn(this.drawnTick, out);
    if (!own) this.companion?.redraw(id, this.drawnTick, out);
    return beacon ? Object.assign(out, beacon) : out;
  }

  private strikeEntity(mirrored: Mirrored, ray: Ray, pose: Pose): Contact | undefined {
    const { id } = mirrored.entity;
    const collider = this.movingCollider(mirrored);
    if (!collider || !this.place(id, mirrored, pose, MAX_ATTACHMENT_DEPTH)) return undefined;
    if (passesWide(ray, pose, collider)) return undefined;
    const { tilt } = mirrored;
    const solid = new Solid(collider, pose, tilt ? 0 : yawFromRadians(pose.yaw), id);
    return tilt ? solid.strikeTilted(ray, tilt) : solid.strike(ray);
  }

  /** Static entities are in the scene. */
  private movingCollider(mirrored: Mirrored): Collider | undefined {
    const { body, collider } = mirrored.prefab;
    if (mirrored.isIntangible) return undefined;
    if (body === "avatar") return this.play.motor.avatarCollider(mirrored.isCrouched);
    return body === "static" || body === "trigger" || body === "projectile" ? undefined : collider;
  }

  private inputTick(): number {
    return this.play.clock.inputTick(this.now) ?? this.play.newestTick;
  }
}

/** Spares most of a crowd the exact test. However it is turned, a shape stays within `reachM`. */
function passesWide({ from, direction }: Ray, base: Vec3, { size }: Collider): boolean {
  const reachM = 2 * size[0] + size[1] + size[2];
  const x = base.x - from.x;
  const y = base.y - from.y;
  const z = base.z - from.z;
  const alongM = x * direction.x + y * direction.y + z * direction.z;
  return x * x + y * y + z * z - alongM * alongM > reachM * reachM;
}
