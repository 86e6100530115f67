// Drapes circles over the ground and the sea, each as a chain of short straight pieces.
import type { Ring } from "@throng/client/viewer";
import { MathUtils, PlaneGeometry, DoubleSide, type Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { Instances } from "../instances.js";
import { type Landscape, NO_GROUND_M } from "../land/landscape.js";
import { DRAW_ORDER, type Shading } from "../shading.js";
import { colourFrom } from "../shapes/solid.js";
import source from "./ring.glsl?raw";

const PIECES = { lengthM: 0.75, least: 48, most: 512 };
/** Beyond its edge by this much, a ring is too thin to see. */
const FARTHEST_M = 400;

export class Rings {
  readonly pieces: Instances;
  /** The heights round each ring, with what they were measured for. */
  private readonly drapes = new WeakMap<Ring, { key: string; heightsM: number[] }>();
  private readonly traits = new Float32Array(8);

  constructor(
    private readonly landscape: Landscape,
    shading: Shading,
  ) {
    // A band that lies on the ground, and a veil that stands on it and shows over the grass.
    const shape = mergeGeometries([
      new PlaneGeometry(1, 2).rotateX(-Math.PI / 2).translate(0.5, 0, 0),
      new PlaneGeometry(1, 1).translate(0.5, 0.5, 0),
    ]);
    const settings = { transparent: true, depthWrite: false, side: DoubleSide };
    const material = shading.material(source, { ...settings, forceSinglePass: true });
    this.pieces = new Instances(shape, material, DRAW_ORDER.translucent, ["along", "paint"]);
  }

  draw(rings: ReadonlySet<Ring>, eyeM: Vector3): void {
    this.pieces.clear();
    for (const ring of rings) this.add(ring, eyeM);
    this.pieces.upload();
  }

  dispose(): void {
    this.pieces.dispose();
  }

  private add(ring: Ring, eyeM: Vector3): void {
    const { at, radiusM } = ring;
    if (!at) return;
    const [x, z] = [at.x - eyeM.x, at.z - eyeM.z];
    if (!(radiusM > 0 && Math.abs(Math.hypot(x, z) - radiusM) < FARTHEST_M)) return;
    const { traits } = this;
    const heightsM = this.drape(ring, at);
    const turn = (2 * Math.PI) / heightsM.length;
    colourFrom(ring.colour).toArray(traits, 4);
    heightsM.forEach((heightM, piece) => {
      const nextM = heightsM[(piece + 1) % heightsM.length];
      if (Math.min(heightM, nextM) <= NO_GROUND_M) return;
      const [fromX, fromZ] = [Math.sin(piece * turn) * radiusM, Math.cos(piece * turn) * radiusM];
      traits[0] = Math.sin((piece + 1) * turn) * radiusM - fromX;
      traits[1] = nextM - heightM;
      traits[2] = Math.cos((piece + 1) * turn) * radiusM - fromZ;
      traits[3] = turn;
      this.pieces.add(x + fromX, heightM - eyeM.y, z + fromZ, piece * turn, traits);
    });
  }

  private drape(ring: Ring, { x, z }: { x: number; z: number }): number[] {
    const [{ landscape }, { radiusM }] = [this, ring];
    const key = [x, z, radiusM, landscape.version].join();
    const known = this.drapes.get(ring);
    if (known?.key === key) return known.heightsM;
    const wanted = Math.ceil((2 * Math.PI * radiusM) / PIECES.lengthM);
    const length = MathUtils.clamp(wanted, PIECES.least, PIECES.most);
    const heightsM = Array.from({ length }, (_, piece) => {
      const angle = (2 * Math.PI * piece) / length;
      const groundM = landscape.heightM(
        x + Math.sin(angle) * radiusM,
        z + Math.cos(angle) * radiusM,
      );
      return groundM <= NO_GROUND_M ? groundM : Math.max(groundM, landscape.waterM);
    });
    this.drapes.set(ring, { key, heightsM });
    return heightsM;
  }
}
