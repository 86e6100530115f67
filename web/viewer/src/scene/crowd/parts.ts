// Places the parts of an actor's look: on its base, on a figure's trunk, or in a figure's hands.
import { Quaternion, Vector3 } from "three";
import { colourOf } from "../../world/fields.js";
import { colourFrom, Solid, SURFACE } from "../shapes/solid.js";
import type { Solids } from "../shapes/solids.js";
import type { Actor } from "./actor.js";
import { type Fitting, halfExtentM } from "./outfit.js";
import { HIP_M, JOINT, SHOULDER_M } from "./posture.js";

/** Where an aiming figure's right hand is, from between its shoulders. */
const GRIP_M = new Vector3(-0.12, -0.1, 0.34);
const ACROSS = new Vector3(1, 0, 0);

/** What parts are placed from. */
export class Mount {
  readonly originM = new Vector3();
  readonly turn = new Quaternion();

  copy({ originM, turn }: Pick<Mount, "originM" | "turn">): this {
    this.originM.copy(originM);
    this.turn.copy(turn);
    return this;
  }

  move(x: number, y: number, z: number): this {
    this.originM.add(offset.set(x, y, z).applyQuaternion(this.turn));
    return this;
  }

  rotate(axis: Vector3, angle: number): this {
    this.turn.multiply(rotation.setFromAxisAngle(axis, angle));
    return this;
  }
}

const [offset, rotation] = [new Vector3(), new Quaternion()];
const [trunk, grip, solid] = [new Mount(), new Mount(), new Solid()];

export function drawParts(actor: Actor, into: Solids): void {
  const { fittings, isFigure } = actor.outfit;
  if (fittings.length === 0) return;
  if (isFigure) mountOnFigure(actor);
  const canHold = isFigure && actor.canHold;
  for (const fitting of fittings) {
    const isHeld = isFigure && fitting.part.held;
    if (!actor.wears(fitting) || (isHeld && !canHold)) continue;
    const isWorn = isFigure && fitting.middleM.y > HIP_M;
    into.add(solidOf(actor, fitting, isHeld ? grip : isWorn ? trunk : actor));
  }
}

/** The one that is returned is reused by the next call. */
export function solidOf(
  { entity, outfit }: Pick<Actor, "entity" | "outfit">,
  { part, middleM, turn }: Fitting,
  mount: Pick<Mount, "originM" | "turn">,
): Solid {
  const colour = colourOf(entity, part.colour) ?? colourOf(entity, outfit.look.colour);
  solid.form = part.shape;
  solid.surface = part.glow ? SURFACE.glow : SURFACE.part;
  solid.middleM.copy(middleM).applyQuaternion(mount.turn).add(mount.originM);
  solid.turn.multiplyQuaternions(mount.turn, turn);
  solid.sizeM.fromArray(part.size);
  solid.colour = colourFrom(colour ?? outfit.colour);
  solid.opacity = part.opacity;
  return solid;
}

/** Finds the far end of what an actor holds, and says whether it holds anything. */
export function findMuzzle(actor: Actor, out: Vector3, inHand?: Mount): boolean {
  let [muzzle, farM]: [Fitting | undefined, number] = [undefined, -Infinity];
  for (const fitting of actor.outfit.fittings) {
    if (!fitting.part.held || !actor.wears(fitting)) continue;
    const endM = fitting.middleM.z + halfExtentM(fitting.part, fitting.turn).z;
    if (endM > farM) [muzzle, farM] = [fitting, endM];
  }
  if (!muzzle) return false;
  if (actor.outfit.isFigure) mountOnFigure(actor);
  const { originM, turn } = inHand ?? (actor.outfit.isFigure ? grip : actor);
  out.copy(muzzle.middleM).setZ(farM).applyQuaternion(turn).add(originM);
  return true;
}

function mountOnFigure(actor: Actor): void {
  const { angles, armsPitch } = actor.posture;
  const lean = angles[JOINT.lean];
  trunk
    .copy(actor)
    .move(0, HIP_M - angles[JOINT.dropM], 0)
    .rotate(ACROSS, lean)
    .move(0, -HIP_M, 0);
  grip
    .copy(trunk)
    .move(0, SHOULDER_M, 0)
    .rotate(ACROSS, -lean - armsPitch);
  grip.move(GRIP_M.x, GRIP_M.y, GRIP_M.z);
}
