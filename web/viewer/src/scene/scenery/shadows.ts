// Bakes the scenery's shade into one map: its depth is how high the sun is blocked, and its colour
// is how far the ground is hidden from the sky. It is baked again only if the camera leaves it.
import {
  Box3,
  CustomBlending,
  DoubleSide,
  MathUtils,
  OneFactor,
  OneMinusSrcColorFactor,
  PlaneGeometry,
  Scene,
  Vector3,
  type WebGLRenderTarget,
} from "three";
import { type Budget, URGENCY } from "../budget.js";
import { Instances } from "../instances.js";
import { type Landscape, NO_GROUND_M } from "../land/landscape.js";
import type { Screen } from "../screen.js";
import { shadowTarget } from "../shadows.js";
import type { Shading } from "../shading.js";
import placing from "../shapes/placing.glsl?raw";
import { Solid, SURFACE } from "../shapes/solid.js";
import { Layer } from "../shapes/solids.js";
import casting from "./casting.glsl?raw";
import contact from "./contact.glsl?raw";

const MAX_SIDE_M = 400;
const FINEST_TEXEL_M = 0.04;
/** Room for the longest shadows, for each metre of height, and for the map's fading rim. */
const MARGIN = { perHeight: 1.2, share: 1.12, leastM: 8 };
const REBAKE_AFTER_M = 60;
const SOLIDS_PER_STEP = 128;

interface Baking {
  readonly solids: readonly Solid[];
  readonly maxTexels: number;
  readonly restorations: number;
  /** Set if the map is too small for all the scenery, and so is about this place. */
  aboutM?: Vector3;
}

export class SceneryShadows {
  private readonly scene = new Scene();
  private readonly casters: Layer;
  private readonly contacts: Instances;
  private target: WebGLRenderTarget = shadowTarget(1);
  private baked: Baking | undefined;
  private isBaking = false;

  constructor(
    private readonly landscape: Landscape,
    private readonly shading: Shading,
    private readonly budget: Budget,
    private readonly screen: Screen,
  ) {
    const cast = shading.material(`${placing}\n${casting}`, {
      colorWrite: false,
      side: DoubleSide,
    });
    const darken = shading.material(contact, {
      blending: CustomBlending,
      blendSrc: OneFactor,
      blendDst: OneMinusSrcColorFactor,
      depthTest: false,
      depthWrite: false,
      side: DoubleSide,
    });
    this.casters = new Layer(cast);
    const square = new PlaneGeometry(2, 2);
    this.contacts = new Instances(square, darken, 0, ["turn", "traits"]);
    this.scene.add(this.casters.group, this.contacts.mesh);
    // In an endless world scenery comes in mid-game, so the first, empty map compiles the shaders.
    if (shading.isEndless)
      this.add(Object.assign(new Solid(), { surface: SURFACE.plain }), new Vector3());
    this.casters.upload();
    this.contacts.upload();
  }

  update(solids: readonly Solid[], eyeM: Vector3, maxTexels: number): void {
    const { baked } = this;
    const { restorations } = this.screen;
    // A shader that names the map draws nothing until there is one.
    if (baked?.restorations !== restorations) this.show(new Vector3(), Infinity, 1);
    if (this.isBaking) return;
    const isLeft = baked?.aboutM && baked.aboutM.distanceTo(eyeM) > REBAKE_AFTER_M;
    const isSame = baked?.solids === solids && baked.maxTexels === maxTexels;
    if (isSame && !isLeft && baked.restorations === restorations) return;
    this.baked = { solids, maxTexels, restorations };
    this.isBaking = true;
    this.budget.add(URGENCY.objects, this.bake(this.baked, eyeM.clone()));
  }

  dispose(): void {
    for (const part of [this.casters, this.contacts, this.target]) part.dispose();
  }

  private *bake(baking: Baking, eyeM: Vector3) {
    // The list is sorted anew as the camera moves.
    const solids = [...baking.solids];
    const { middleM, sideM, follows } = yield* frame(solids, eyeM);
    if (follows) baking.aboutM = middleM;
    let count = 0;
    this.casters.clear();
    this.contacts.clear();
    for (const solid of solids) {
      if (solid.middleM.distanceTo(middleM) > sideM + solid.sizeM.length()) continue;
      this.add(solid, middleM);
      if (++count % SOLIDS_PER_STEP === 0) yield;
    }
    this.casters.upload();
    this.contacts.upload();
    yield;
    const wanted = count > 0 ? MathUtils.ceilPowerOfTwo(sideM / FINEST_TEXEL_M) : 1;
    const texels = Math.min(wanted, baking.maxTexels, this.screen.maxTexels);
    this.show(middleM, count > 0 ? sideM : Infinity, texels);
    this.isBaking = false;
  }

  private add(solid: Solid, middleM: Vector3): void {
    if (solid.opacity < 1 || solid.surface === SURFACE.glow) return;
    this.casters.add(solid, middleM, true);
    if (solid.isPaving || solid.surface === SURFACE.part) return;
    const { x, y, z } = solid.sizeM;
    const groundM = this.landscape.heightM(solid.middleM.x, solid.middleM.z);
    const gapM = groundM === NO_GROUND_M ? 0 : Math.max(solid.middleM.y - y / 2 - groundM, 0);
    const isRound = solid.form !== "box" && solid.form !== "ramp";
    const traits = [...solid.turn.toArray(), x / 2, y, z / 2, Number(isRound)];
    this.contacts.add(solid.middleM.x - middleM.x, 0, solid.middleM.z - middleM.z, gapM, traits);
  }

  private show(middleM: Vector3, sideM: number, texels: number): void {
    if (this.target.width !== texels) {
      this.target.dispose();
      this.target = shadowTarget(texels);
    }
    this.shading.useSceneryMap(this.target, middleM, sideM);
    this.screen.bake(this.scene, this.target);
  }
}

/** The square that the map covers: all the scenery if that fits, and else what is near the eye. */
function* frame(solids: readonly Solid[], eyeM: Vector3) {
  const [bounds, box] = [new Box3(), new Box3()];
  let count = 0;
  for (const { middleM, sizeM, turn } of solids) {
    const [one, other] = [1, -1].map((side) => sizeM.clone().setX(sizeM.x * side));
    const [a, b] = [one.applyQuaternion(turn), other.applyQuaternion(turn)];
    const across = (axis: "x" | "z") => Math.max(Math.abs(a[axis]), Math.abs(b[axis]));
    bounds.union(box.setFromCenterAndSize(middleM, new Vector3(across("x"), sizeM.y, across("z"))));
    if (++count % SOLIDS_PER_STEP === 0) yield;
  }
  const { x, y, z } = bounds.getSize(new Vector3());
  const sideM = (Math.max(x, z) + y * MARGIN.perHeight) * MARGIN.share + MARGIN.leastM;
  if (sideM > MAX_SIDE_M) return { middleM: eyeM, sideM: MAX_SIDE_M, follows: true };
  return { middleM: bounds.getCenter(new Vector3()), sideM, follows: false };
}
