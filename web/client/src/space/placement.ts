// A mesh at some place: what it keeps a motor's cylinder out of, and where a ray meets it.
//
// Every answer is the most or the least of something, so the order of the faces does not matter.
import { MAX_U16 } from "../wire/bits.js";
import { type Bounds, boundsAround, grown, joined } from "./bounds.js";
import { type Mesh, type Triangle, triangleOf, visitFaces } from "./mesh.js";
import type { Hull } from "./motor/room.js";
import type { Contact, Ray } from "./ray.js";
import type { Footprint } from "./solid.js";
import { clamp, cross, difference, dot, levelLength, moved, unit, type Vec3 } from "./vector.js";
import { rotate, yawFromRadians } from "./yaw.js";

/** Of a triangle that can be a floor or a ceiling, as rise over run. */
const STEEPEST_FLOOR = 5;
const MARGIN_M = 0.01;
const ZERO = { x: 0, y: 0, z: 0 };

export interface MeshFloor {
  readonly topM: number;
  slope(): [number, number];
}

export class Placement {
  readonly bounds: Bounds;
  private readonly yaw: number;

  constructor(
    private readonly mesh: Mesh,
    private readonly at: Vec3,
    radians: number,
    private readonly scale: number,
  ) {
    this.yaw = yawFromRadians(radians);
    const { low, high } = mesh;
    const corner = (x: number, z: number) => {
      const offset = rotate({ x: x * scale, y: 0, z: z * scale }, this.yaw);
      return boundsAround(at.x + offset.x, at.z + offset.z, MARGIN_M);
    };
    const edge = (z: number) => joined(corner(low.x, z), corner(high.x, z));
    this.bounds = joined(edge(low.z), edge(high.z));
  }

  /** The nearest triangle that a hull is in, between a step up and its top. */
  intrusion(point: Vec3, hull: Hull, slackM: number): Omit<Footprint, "topM"> | undefined {
    const at = this.toLocal(point);
    const [lowM, highM] = [at.y + hull.stepM + slackM, at.y + hull.heightM - slackM];
    let nearest: { gapM: number; face: number; edge: Vec3 } | undefined;
    this.visit(boundsAround(at.x, at.z, hull.radiusM), (face, triangle) => {
      const edge = nearestOnOutline(between(triangle, lowM, highM), at);
      if (!edge) return;
      const gapM = levelLength(at.x - edge.x, at.z - edge.z);
      const isNearer =
        !nearest || gapM < nearest.gapM || (gapM === nearest.gapM && face < nearest.face);
      if (gapM > 0 && gapM < hull.radiusM && isNearer) nearest = { gapM, face, edge };
    });
    if (!nearest) return undefined;
    const { gapM, edge } = nearest;
    const [x, z] = [(at.x - edge.x) * (1 / gapM), (at.z - edge.z) * (1 / gapM)];
    const outward = rotate({ x, y: 0, z }, this.yaw);
    return { gapM, outX: outward.x, outZ: outward.z };
  }

  /** The highest floor within a step up of a hull, and the lowest ceiling over that. */
  room(point: Vec3, hull: Hull): { floor?: MeshFloor; ceilingM: number } {
    const at = this.toLocal(point);
    let highest: { topM: number; face: number; slope: Vec3 } | undefined;
    let ceilingM = Infinity;
    this.visit(boundsAround(at.x, at.z, hull.radiusM), (face, triangle) => {
      const [a] = triangle;
      const normal = normalOf(triangle);
      if (levelLength(normal.x, normal.z) >= STEEPEST_FLOOR * Math.abs(normal.y)) return;
      const slope = { x: -normal.x / normal.y, y: 0, z: -normal.z / normal.y };
      const isOver = everyEdge(triangle, at, (turn) => turn.y * normal.y >= 0);
      const nearest = isOver ? at : (nearestOnOutline(triangle, at) ?? a);
      const gapM = levelLength(at.x - nearest.x, at.z - nearest.z);
      if (gapM >= hull.radiusM) return;
      // A triangle uphill counts for no more than the one underfoot, so a slope is smooth.
      const heightM = a.y + dot(slope, difference(nearest, a));
      const fallM = gapM * levelLength(slope.x, slope.z);
      const topM = heightM - fallM;
      if (topM > at.y + hull.stepM) {
        ceilingM = Math.min(ceilingM, heightM + fallM);
      } else if (
        !highest ||
        topM > highest.topM ||
        (topM === highest.topM && face < highest.face)
      ) {
        highest = { topM, face, slope };
      }
    });
    ceilingM += this.at.y;
    if (!highest) return { ceilingM };
    const { x, z } = rotate(highest.slope, this.yaw);
    return { floor: { topM: this.at.y + highest.topM, slope: () => [x, z] }, ceilingM };
  }

  strike(outer: Ray): Contact | undefined {
    const from = this.toLocal(outer.from);
    const direction = rotate(outer.direction, -this.yaw & MAX_U16);
    const ray = { from, direction, lengthM: outer.lengthM };
    const { low, high, side } = this.mesh;
    let [enterM, exitM] = [0, ray.lengthM];
    for (const axis of ["x", "y", "z"] as const) {
      const a = (low[axis] * this.scale - MARGIN_M - from[axis]) / direction[axis];
      const b = (high[axis] * this.scale + MARGIN_M - from[axis]) / direction[axis];
      enterM = Math.max(enterM, Math.min(a, b));
      exitM = Math.min(exitM, Math.max(a, b));
    }
    if (!(enterM <= exitM)) return undefined;
    const endM = (piece: number) => enterM + ((exitM - enterM) * piece) / side;
    let firstM = Infinity;
    for (let piece = 0; piece < side && firstM >= endM(piece); piece++) {
      const [a, b] = [moved(from, direction, endM(piece)), moved(from, direction, endM(piece + 1))];
      this.visit(joined(boundsAround(a.x, a.z, 0), boundsAround(b.x, b.z, 0)), (_, triangle) => {
        firstM = Math.min(firstM, pierceM(ray, triangle));
      });
    }
    return firstM < Infinity ? { distanceM: firstM, entity: undefined } : undefined;
  }

  private toLocal(point: Vec3): Vec3 {
    return rotate(difference(point, this.at), -this.yaw & MAX_U16);
  }

  private visit(local: Bounds, visit: (face: number, triangle: Triangle) => void): void {
    const { mesh, scale } = this;
    const [left, top, right, bottom] = grown(local, 0.001);
    const bounds = [left / scale, top / scale, right / scale, bottom / scale] as const;
    visitFaces(mesh, bounds, (face) => visit(face, triangleOf(mesh, face, scale)));
  }
}

/** The corners of the part of a triangle that lies between two heights, in order. */
function between(triangle: Triangle, lowM: number, highM: number): Vec3[] {
  const corners = [];
  for (let side = 0; side < 3; side++) {
    const [from, to] = [triangle[side], triangle[(side + 1) % 3]];
    if (Math.max(from.y, to.y) < lowM || Math.min(from.y, to.y) > highM) continue;
    for (const end of [from, to]) {
      const y = Math.min(Math.max(end.y, lowM), highM);
      const fraction = (y - from.y) / (to.y - from.y);
      corners.push(y === end.y ? end : moved(from, difference(to, from), fraction));
    }
  }
  return corners;
}

/** As seen from above. */
function nearestOnOutline(corners: readonly Vec3[], at: Vec3): Vec3 | undefined {
  let nearest: Vec3 | undefined;
  let leastM = Infinity;
  corners.forEach((from, index) => {
    const edge = difference(corners[(index + 1) % corners.length], from);
    const along = (at.x - from.x) * edge.x + (at.z - from.z) * edge.z;
    const whole = edge.x * edge.x + edge.z * edge.z;
    const point = moved(from, edge, whole > 0 ? clamp(along / whole, 0, 1) : 0);
    const gapM = levelLength(at.x - point.x, at.z - point.z);
    if (gapM < leastM) [nearest, leastM] = [point, gapM];
  });
  return nearest;
}

/** How far along a ray a triangle is, from either side. */
function pierceM({ from, direction, lengthM }: Ray, triangle: Triangle): number {
  const normal = unit(normalOf(triangle));
  const rate = dot(normal, direction);
  const heightM = dot(rate > 0 ? difference(ZERO, normal) : normal, difference(from, triangle[0]));
  if (rate === 0 || heightM < 0) return Infinity;
  const distanceM = heightM / Math.abs(rate);
  const point = moved(from, direction, distanceM);
  const isWithin = everyEdge(triangle, point, (turn) => dot(turn, normal) >= -1e-9);
  return isWithin && distanceM <= lengthM ? distanceM : Infinity;
}

function normalOf([a, b, c]: Triangle): Vec3 {
  return cross(difference(b, a), difference(c, a));
}

/** Tests the turn from each edge to a point, whose way says which side the point is on. */
function everyEdge(triangle: Triangle, point: Vec3, test: (turn: Vec3) => boolean): boolean {
  return triangle.every((from, index) =>
    test(cross(difference(triangle[(index + 1) % 3], from), difference(point, from))),
  );
}
