// The scene: all that stands still, which is the terrain and its objects, the scenery, zones and
// static entities.
import type { EntityId } from "../api.js";
import type { Piece } from "../declarations.js";
import { type Bounds, boundsAround, distanceToM } from "./bounds.js";
import { Layers } from "./layers.js";
import type { Placement } from "./placement.js";
import type { Contact, Ray } from "./ray.js";
import { Solid } from "./solid.js";
import { boundsOf, NEAR_M, type Square, squareAt, squaresIn, visitSquares } from "./squares.js";
import type { Ground } from "./terrain.js";
import { Tiles } from "./tiles.js";
import { levelLength, type Vec3 } from "./vector.js";

/** Nothing moves this near to a tile that is not loaded, from which an object could reach. */
const TILE_MARGIN_M = 8;
const MAX_RAY_M = 4000;
/** A ray is never moved on by less, so it can miss a ridge that is thinner. */
const SHORTEST_STRIDE_M = 0.5;
const HALVINGS = 16;
const NONE: readonly never[] = [];

export class Scene {
  /** The terrain, if that is endless. */
  readonly tiles: Tiles | undefined;
  private readonly nearby = new Listing(NEAR_M);
  private readonly blocking = new Listing(0);
  private readonly byEntity = new Map<EntityId, Solid>();

  constructor(
    readonly terrain: Ground,
    scenery: readonly Piece[],
    private readonly layers = new Layers(),
  ) {
    this.tiles = terrain instanceof Tiles ? terrain : undefined;
    for (const piece of scenery) if (piece.kind !== "decor") this.add(Solid.ofPiece(piece));
  }

  get isBare(): boolean {
    return this.nearby.bySquare.size === 0 && !this.isStreamed;
  }

  /** Whether it has more than its scenery and entities, or is waiting for more. */
  get isStreamed(): boolean {
    return this.tiles !== undefined || !this.layers.isEmpty;
  }

  /** Whether all that something at a point could stand on or run into is there. */
  isReady({ x, z }: Vec3): boolean {
    const hasGround = this.tiles?.covers(boundsAround(x, z, TILE_MARGIN_M)) ?? true;
    return hasGround && !this.layers.isAwaited(x, z);
  }

  /** Puts a static entity's solid in, or in another place, or takes it out. */
  set(entity: EntityId, solid: Solid | undefined): void {
    const old = this.byEntity.get(entity);
    if (old) {
      this.byEntity.delete(entity);
      this.nearby.remove(old);
      if (old.substance === "solid") this.blocking.remove(old);
    }
    if (solid) {
      this.byEntity.set(entity, solid);
      this.add(solid);
    }
  }

  /** All that a motor here could touch, and some more: scenery, entities, zones and objects. */
  near(x: number, z: number): readonly Solid[] {
    const square = squareAt(x, z);
    const solids: readonly Solid[] = this.nearby.bySquare.get(square) ?? NONE;
    if (!this.isStreamed) return solids;
    return solids.concat(this.streamedIn(square, boundsAround(x, z, NEAR_M)));
  }

  /** The meshes whose bounds are within reach of a point. */
  meshesNear({ x, z }: Vec3, reachM: number): readonly Placement[] {
    if (this.layers.isEmpty) return NONE;
    const meshes = this.layers.meshesIn(squareAt(x, z));
    return meshes.filter(({ bounds }) => distanceToM(bounds, x, z) < reachM);
  }

  /** The first thing on a ray, which must be sound. */
  strike({ from, direction, lengthM }: Ray): Contact | undefined {
    const ray = { from, direction, lengthM: Math.min(lengthM, MAX_RAY_M) };
    let first: Contact | undefined;
    const meet = (shape: Solid | Placement) => {
      first = shape.strike(ray) ?? first;
      ray.lengthM = first?.distanceM ?? ray.lengthM;
    };
    // A mesh lies in many squares, and a ray need try it only once.
    const tried = new Set<Placement>();
    visitSquares(ray, (square) => {
      this.blocking.bySquare.get(square)?.forEach(meet);
      if (!this.isStreamed) return;
      for (const solid of this.streamedIn(square, boundsOf(square))) {
        if (solid.substance === "solid") meet(solid);
      }
      for (const mesh of this.layers.meshesIn(square)) {
        if (!tried.has(mesh)) meet(mesh);
        tried.add(mesh);
      }
    });
    return this.strikeTerrain(ray) ?? first;
  }

  /** The solids of zones that are near a square, and of objects that are near some bounds. */
  private streamedIn(square: Square, bounds: Bounds): Solid[] {
    const solids = this.layers.solidsIn(square);
    this.tiles?.addSolids(bounds, solids);
    return solids;
  }

  /** Strides on by as much as the steepest ground allows, then closes in on the crossing. */
  private strikeTerrain({ from, direction, lengthM }: Ray): Contact | undefined {
    const { terrain } = this;
    const clearanceM = (alongM: number) =>
      from.y +
      direction.y * alongM -
      terrain.heightM(from.x + direction.x * alongM, from.z + direction.z * alongM);
    const closing = terrain.steepest * levelLength(direction.x, direction.z) - direction.y;
    let above = 0;
    let below = 0;
    for (let gapM; (gapM = clearanceM(below)) >= 0;) {
      if (closing <= 0 || below >= lengthM) return undefined;
      above = below;
      below = Math.min(below + Math.max(gapM / closing, SHORTEST_STRIDE_M), lengthM);
    }
    for (let done = 0; done < HALVINGS; done++) {
      const middle = (above + below) / 2;
      if (clearanceM(middle) < 0) below = middle;
      else above = middle;
    }
    return { distanceM: above, entity: undefined };
  }

  private add(solid: Solid): void {
    this.nearby.add(solid);
    if (solid.substance === "solid") this.blocking.add(solid);
  }
}

/** Each list has scenery in its declared order and then entities by id, as the server's has. */
class Listing {
  readonly bySquare = new Map<Square, Solid[]>();

  constructor(private readonly marginM: number) {}

  add(solid: Solid): void {
    for (const square of squaresIn(solid.bounds(this.marginM))) {
      const list = this.bySquare.get(square) ?? [];
      let at = list.length;
      while (at > 0 && (list[at - 1].entity ?? 0n) > (solid.entity ?? 0n)) at--;
      list.splice(at, 0, solid);
      this.bySquare.set(square, list);
    }
  }

  remove(solid: Solid): void {
    for (const square of squaresIn(solid.bounds(this.marginM))) {
      const list = this.bySquare.get(square);
      if (list && list.length > 1) list.splice(list.indexOf(solid), 1);
      else this.bySquare.delete(square);
    }
  }
}
