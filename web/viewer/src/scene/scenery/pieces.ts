// Turns the world's pieces into solids.
import type { Piece } from "@throng/client";
import { MathUtils, Vector3 } from "three";
import { colourFrom, Solid, SURFACE, UP } from "../shapes/solid.js";
import type { Plan } from "./plan.js";

const COLOURS = {
  plain: "#b9b4a8",
  concrete: "#a8a69f",
  brick: "#a2543c",
  wood: "#94693f",
  metal: "#75828c",
  leaves: "#4a7d36",
  glow: "#ffe2a0",
  water: "#2a86a8",
  ladder: "#c9a23c",
};
const WATER_OPACITY = 0.62;
/** The sizes of bricks, slabs and planks divide this. */
const PATTERN_PERIOD_M = 240;
const PAVING_BELOW_M = 0.45;
const UNLOADED_BELOW_M = 1e4;
const LADDER = { railM: 0.07, rungM: 0.045, apartM: 0.32, maxRungs: 200 };

export function solidsOf(piece: Piece, plan: Plan): Solid[] {
  if (piece.kind === "ladder") return ladder(piece);
  const [x, y, z] = piece.at;
  const isWater = piece.kind === "water";
  const solid = placed(piece, new Vector3(), new Vector3(...piece.size));
  solid.form = piece.shape;
  solid.surface = SURFACE[isWater ? "water" : piece.surface];
  solid.colour = colourFrom(piece.colour ?? COLOURS[isWater ? "water" : piece.surface]);
  solid.opacity = isWater ? WATER_OPACITY : 1;
  // Ground that has yet to load is taken to be at its base.
  const floorM = (feetM: number) => {
    const foundM = plan.floorM(x, feetM, z);
    return y - foundM > UNLOADED_BELOW_M ? y : foundM;
  };
  const terrainM = floorM(-Infinity);
  solid.isPaving = y + piece.size[1] < terrainM + PAVING_BELOW_M;
  // Asked from just under its base, a thin piece does not find itself.
  solid.groundM = floorM(y - 0.39) - solid.middleM.y;

  const { patternM, sizeM } = solid;
  patternM.copy(solid.middleM).applyAxisAngle(UP, -piece.yaw);
  patternM.fromArray(patternM.toArray().map((m) => MathUtils.euclideanModulo(m, PATTERN_PERIOD_M)));
  // Where two faces coincide, the smaller piece's is drawn: a door, say, in its wall.
  sizeM.addScalar(0.024 / (1 + Math.cbrt(sizeM.x * sizeM.y * sizeM.z)));
  return [solid];
}

/** Two rails and their rungs, across the wider side of the space that can be climbed. */
function ladder(piece: Piece): Solid[] {
  const { railM, rungM, apartM, maxRungs } = LADDER;
  const [x, heightM, z] = piece.size;
  const widthM = Math.max(x, z);
  const bar = (acrossM: number, upM: number, sizeM: Vector3) => {
    const facing = { ...piece, yaw: piece.yaw + (z > x ? Math.PI / 2 : 0) };
    const solid = placed(facing, new Vector3(acrossM, upM, 0), sizeM);
    solid.colour = colourFrom(
      piece.colour ?? COLOURS[piece.surface === "wood" ? "wood" : "ladder"],
    );
    return solid;
  };
  const rungs = MathUtils.clamp(Math.round(heightM / apartM), 1, maxRungs);
  return [
    ...[-1, 1].map((side) =>
      bar((side * (widthM - railM)) / 2, 0, new Vector3(railM, heightM, railM)),
    ),
    ...Array.from({ length: rungs }, (_, rung) =>
      bar(0, ((rung + 0.5) * heightM) / rungs, new Vector3(widthM - railM, rungM, rungM)),
    ),
  ];
}

/** `baseM` is from the piece's own base, and turns with it. */
function placed({ at, yaw }: Piece, baseM: Vector3, sizeM: Vector3): Solid {
  const solid = new Solid();
  solid.turn.setFromAxisAngle(UP, yaw);
  solid.sizeM.copy(sizeM);
  solid.middleM
    .copy(baseM)
    .applyQuaternion(solid.turn)
    .add(new Vector3(...at));
  solid.middleM.y += sizeM.y / 2;
  return solid;
}
