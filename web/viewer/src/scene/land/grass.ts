// Tufts and flowers about the avatar, by which the eye feels speed even on level ground.
import { BufferGeometry, DoubleSide, Float32BufferAttribute, Group, Vector3 } from "three";
import { type Budget, URGENCY } from "../budget.js";
import type { Camera } from "../camera.js";
import { Instances } from "../instances.js";
import { hash } from "../noise.js";
import type { Plan } from "../scenery/plan.js";
import { DRAW_ORDER, type Shading } from "../shading.js";
import source from "./grass.glsl?raw";
import type { Landscape } from "./landscape.js";
import paint from "./paint.glsl?raw";

/** One tuft grows in each square of this size, always in the same spot. */
const PLOT_M = 0.7;
const REPLANT_AFTER_M = 3;
const BLADES = 5;

interface Planting {
  readonly centreM: Vector3;
  readonly radiusM: number;
  readonly plan: Plan;
  readonly landVersion: number;
}

export class Grass {
  readonly group = new Group();
  /** The first is shown while the second is planted. */
  private readonly beds: Instances[];
  private readonly shownAtM = new Vector3();
  private readonly uniforms = { radiusM: { value: 0 } };
  private readonly traits = new Float32Array(4);
  private planted: Planting | undefined;
  private isPlanting = false;

  constructor(
    private readonly landscape: Landscape,
    shading: Shading,
    private readonly budget: Budget,
  ) {
    const { uniforms } = this;
    const material = shading.material(`${paint}\n${source}`, { uniforms, side: DoubleSide });
    this.beds = [0, 1].map(() => new Instances(tuftGeometry(), material, DRAW_ORDER.grass));
  }

  update({ focusM, eyeM }: Camera, plan: Plan, radiusM: number): void {
    const { planted } = this;
    const landVersion = this.landscape.version;
    this.group.position.subVectors(this.shownAtM, eyeM);
    this.uniforms.radiusM.value = radiusM;
    const isSame =
      planted?.plan === plan && planted.radiusM === radiusM && planted.landVersion === landVersion;
    if (this.isPlanting || (isSame && focusM.distanceTo(planted.centreM) < REPLANT_AFTER_M)) return;
    this.planted = { centreM: focusM.clone(), radiusM, plan, landVersion };
    this.isPlanting = true;
    this.budget.add(URGENCY.textures, this.plant(this.planted));
  }

  dispose(): void {
    for (const bed of this.beds) bed.dispose();
  }

  private *plant(planting: Planting) {
    const { centreM, radiusM } = planting;
    const [, bed] = this.beds;
    const reachM = radiusM + REPLANT_AFTER_M;
    bed.clear();
    for (let row = plotOf(centreM.z - reachM); row <= plotOf(centreM.z + reachM); row++) {
      const halfM = Math.sqrt(Math.max(reachM ** 2 - (row * PLOT_M - centreM.z) ** 2, 0));
      const last = plotOf(centreM.x + halfM);
      for (let column = plotOf(centreM.x - halfM); column <= last; column++) {
        this.sow(bed, planting, column, row);
      }
      yield;
    }
    bed.upload();
    this.beds.reverse();
    this.group.clear().add(bed.mesh);
    this.shownAtM.copy(centreM);
    this.isPlanting = false;
  }

  private sow(bed: Instances, { centreM, plan }: Planting, column: number, row: number): void {
    const x = (column + hash(column, row, 0)) * PLOT_M;
    const z = (row + hash(column, row, 1)) * PLOT_M;
    if (!this.landscape.hasGround(x, z)) return;
    const y = this.landscape.heightM(x, z);
    if (plan.isPaved(x, y, z)) return;
    const { traits } = this;
    for (let trait = 0; trait < 4; trait++) traits[trait] = hash(column, row, 3 + trait);
    bed.add(x - centreM.x, y - centreM.y, z - centreM.z, hash(column, row, 2), traits);
  }
}

function plotOf(atM: number): number {
  return Math.floor(atM / PLOT_M);
}

/** Blades one unit tall that lean outwards, and a bloom that most tufts fold away. */
function tuftGeometry(): BufferGeometry {
  const positions: number[] = [];
  for (let blade = 0; blade < BLADES; blade++) {
    const angle = blade * 2.4;
    const [x, z] = [Math.cos(angle), Math.sin(angle)];
    const [root, lean, half] = [0.15 + 0.14 * blade, 0.35 + 0.2 * blade, 0.15];
    positions.push(x * root - z * half, -0.1, z * root + x * half);
    positions.push(x * root + z * half, -0.1, z * root - x * half);
    positions.push(x * lean, 1 - 0.09 * blade, z * lean);
  }
  const bloomCorners = new Array<number>(BLADES * 3 * 2).fill(0);
  for (const corner of [0, 2, 4, 1, 3, 5]) {
    positions.push(0.35, 1, 0);
    bloomCorners.push(Math.cos((corner * Math.PI) / 3), Math.sin((corner * Math.PI) / 3));
  }
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("bloomCorner", new Float32BufferAttribute(bloomCorners, 2));
}
