// One zone's document, or the world's own scenery, made ready to draw.
import type { Piece, Zone, ZoneModel } from "@throng/client";
import { Box3, Group, Quaternion, Sphere, Vector2, Vector3 } from "three";
import type { Held } from "../../world/shelf.js";
import type { Camera } from "../camera.js";
import type { Model } from "../models/model.js";
import type { Models } from "../models/models.js";
import { solidsOf } from "../scenery/pieces.js";
import { type Ground, Plan, Plot } from "../scenery/plan.js";
import { colliderSize } from "../shapes/forms.js";
import { type Solid, UP } from "../shapes/solid.js";
import type { Solids } from "../shapes/solids.js";
import { Floor, pavingOf } from "./floor.js";
import type { Placing } from "./props.js";

const PER_STEP = { pieces: 16, models: 128 };
/** Solids are sorted and framed in lots, each of which is from one square of this side. */
const LOT = { sideM: 32, most: 64 };
const RESORT_AFTER_M = 6;
/** A solid's bounding sphere, as a share of its diagonal. */
const REACH_SHARE = 0.55;

interface Lot {
  readonly solids: Solid[];
  readonly boxM: Box3;
  readonly sphereM: Sphere;
}

const [box, size, spot] = [new Box3(), new Vector3(), new Vector2()];

export class Site {
  /** Its floors. */
  readonly group = new Group();
  readonly plot = new Plot();
  readonly solids: Solid[] = [];
  /** By the model's path. */
  readonly placings = new Map<string, Placing[]>();
  private readonly holds: Held<Model>[] = [];
  private readonly floors: Floor[] = [];
  /** Nearest first, so that few hidden pixels are painted. */
  private readonly lots: Lot[] = [];
  private readonly sortedAtM = new Vector3(Infinity, 0, 0);

  constructor(readonly zone: Zone) {}

  /** A model that has failed is drawn too, as a placeholder. */
  get hasModels(): boolean {
    return this.holds.every((held) => held.value !== undefined || held.hasFailed);
  }

  *build(ground: Ground, models: Models) {
    const { zone, plot } = this;
    yield* inSteps(zone.models, PER_STEP.models, (each) => this.place(each, models));
    if (zone.models.some(({ solid }) => solid)) {
      plot.modelsM.min.fromArray(zone.boundsM, 0);
      plot.modelsM.max.fromArray(zone.boundsM, 2);
    }
    yield* inSteps(zone.floors, 1, (declared) => {
      const floor = new Floor(declared, models);
      this.floors.push(floor);
      this.group.add(floor.group);
      plot.add(pavingOf(declared));
    });
    yield* inSteps(zone.pieces, PER_STEP.pieces, (piece) => plot.add(asItCollides(piece)));
    const [plan, openLots] = [new Plan(ground, [plot]), new Map<string, Lot>()];
    yield* inSteps(zone.pieces, PER_STEP.pieces, (piece) => {
      for (const solid of solidsOf(asItCollides(piece), plan)) this.allot(solid, openLots);
    });
  }

  /** Tells its models and pictures how urgent they are, and keeps its floors about the eye. */
  update(eyeM: Vector3): void {
    const distanceM = distanceToM(this.zone, eyeM);
    for (const held of this.holds) {
      held.needAt(distanceM);
      held.value?.needAt(distanceM);
    }
    for (const floor of this.floors) floor.update(eyeM);
  }

  draw(camera: Camera, into: Solids): void {
    const { eyeM } = camera;
    if (eyeM.distanceTo(this.sortedAtM) > RESORT_AFTER_M) {
      this.sortedAtM.copy(eyeM);
      this.lots.sort((a, b) => a.sphereM.distanceToPoint(eyeM) - b.sphereM.distanceToPoint(eyeM));
    }
    for (const { solids, sphereM } of this.lots) {
      if (!camera.frames(sphereM.center, 0, sphereM.radius)) continue;
      for (const solid of solids) {
        if (camera.frames(solid.middleM, 0, solid.sizeM.length() * REACH_SHARE)) into.add(solid);
      }
    }
  }

  *dismantle() {
    this.group.removeFromParent();
    for (const held of this.holds.splice(0)) held.release();
    for (let floor = this.floors.pop(); floor; floor = this.floors.pop()) yield floor.dispose();
  }

  private place({ file, at, yaw, scale }: ZoneModel, models: Models): void {
    const placing = {
      atM: new Vector3(...at),
      turn: new Quaternion().setFromAxisAngle(UP, yaw),
      scale,
    };
    if (this.placings.get(file)?.push(placing)) return;
    this.placings.set(file, [placing]);
    this.holds.push(models.hold(file));
  }

  private allot(solid: Solid, openLots: Map<string, Lot>): void {
    const { middleM, sizeM } = solid;
    const square = `${Math.floor(middleM.x / LOT.sideM)} ${Math.floor(middleM.z / LOT.sideM)}`;
    let lot = openLots.get(square);
    if (!lot || lot.solids.length === LOT.most) {
      openLots.set(square, (lot = { solids: [], boxM: new Box3(), sphereM: new Sphere() }));
      this.lots.push(lot);
    }
    lot.solids.push(solid);
    size.setScalar(sizeM.length() * REACH_SHARE * 2);
    lot.boxM.union(box.setFromCenterAndSize(middleM, size)).getBoundingSphere(lot.sphereM);
    this.solids.push(solid);
  }
}

/** Zero within its bounds. */
export function distanceToM({ boundsM }: Zone, { x, z }: Vector3): number {
  const [west, north, east, south] = boundsM;
  return spot.set(Math.max(west - x, x - east, 0), Math.max(north - z, z - south, 0)).length();
}

function asItCollides(piece: Piece): Piece {
  return piece.kind === "decor" ? piece : { ...piece, size: colliderSize(piece) };
}

function* inSteps<T>(all: readonly T[], perStep: number, work: (each: T) => void) {
  for (let first = 0; first < all.length; first += perStep) {
    all.slice(first, first + perStep).forEach(work);
    yield;
  }
}
