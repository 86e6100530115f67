// In each frame, draws what casts a shadow again from the sun: into a close map, and a wide one.
import {
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  Mesh,
  type Object3D,
  OrthographicCamera,
  RedFormat,
  Scene,
  type ShaderMaterial,
  UnsignedShortType,
  Vector3,
  WebGLRenderTarget,
} from "three";
import type { Quality } from "../quality.js";
import type { Camera } from "./camera.js";
import { SUN } from "./land/map.js";
import type { Screen } from "./screen.js";
import type { Shading } from "./shading.js";

const CASTERS_LAYER = 1;
/** A map's middle lies this share of its side ahead of the eye, since little behind it shows. */
const AHEAD = 0.3;
/** Along the sun's rays a map reaches this far each way, and its own side further. */
const DEPTH_M = 120;
const CLIP_TO_MAP = new Matrix4().makeScale(0.5, 0.5, 0.5).setPosition(0.5, 0.5, 0.5);

type Caster = Mesh<Mesh["geometry"], ShaderMaterial>;

export class Shadows {
  private readonly targets = [shadowTarget(1), shadowTarget(1)];
  private readonly sunCamera = new OrthographicCamera();
  private restorations: number | undefined;

  constructor(
    private readonly shading: Shading,
    private readonly screen: Screen,
  ) {
    this.sunCamera.lookAt(SUN.clone().negate());
    this.sunCamera.layers.set(CASTERS_LAYER);
  }

  /** `entities` are the parts of the scene that a low quality leaves out. */
  draw(scene: Scene, entities: readonly Object3D[], camera: Camera, quality: Quality): void {
    const { shading, screen } = this;
    const { shadowTexels, figureShadowsM, closeShadows, wideShadows } = shading.uniforms;
    const { toCloseShadows, toWideShadows } = shading.uniforms;
    const casters = castersIn(scene, quality.entitiesCastShadows ? [] : entities);
    const materials = casters.map((mesh) => mesh.material);
    for (const mesh of casters) {
      mesh.material = shading.twinOf(mesh.material);
      mesh.layers.enable(CASTERS_LAYER);
    }
    shadowTexels.value.setScalar(0);
    this.targets.forEach((_, index) => {
      const { sideM = 0, texels = 1 } = quality.shadows.at(index) ?? {};
      const target = this.targetOf(index, Math.min(texels, screen.maxTexels));
      [closeShadows, wideShadows][index].value = target.depthTexture;
      if (sideM === 0 || casters.length === 0) return;
      this.aim(camera, sideM, target.width, [toCloseShadows, toWideShadows][index].value);
      screen.bake(scene, target, this.sunCamera);
      shadowTexels.value.setComponent(index, sideM / target.width);
      shadowTexels.value.setComponent(index + 2, 1 / target.width);
    });
    casters.forEach((mesh, index) => {
      mesh.material = materials[index];
      mesh.layers.disable(CASTERS_LAYER);
    });
    this.restorations = screen.restorations;
    figureShadowsM.value = quality.entitiesCastShadows ? quality.shadows[0].sideM : 0;
  }

  dispose(): void {
    for (const target of this.targets) target.dispose();
  }

  private targetOf(index: number, texels: number): WebGLRenderTarget {
    const { targets, screen } = this;
    if (targets[index].width === texels && this.restorations === screen.restorations)
      return targets[index];
    targets[index].dispose();
    targets[index] = shadowTarget(texels);
    // A shader that names a map draws nothing until the map exists.
    screen.bake(new Scene(), targets[index]);
    return targets[index];
  }

  private aim({ lens, eyeM }: Camera, sideM: number, texels: number, toMap: Matrix4): void {
    const { sunCamera } = this;
    const { quaternion } = sunCamera;
    const middleM = lens.getWorldDirection(new Vector3()).multiplyScalar(sideM * AHEAD);
    // The map moves over the world by whole texels, or the edges of shadows would crawl.
    middleM.add(eyeM).applyQuaternion(quaternion.clone().invert());
    middleM.multiplyScalar(texels / sideM).round();
    middleM.multiplyScalar(sideM / texels).applyQuaternion(quaternion);
    sunCamera.position.subVectors(middleM, eyeM);
    const [halfM, depthM] = [sideM / 2, DEPTH_M + sideM];
    Object.assign(sunCamera, { left: -halfM, right: halfM, bottom: -halfM, top: halfM });
    Object.assign(sunCamera, { near: -depthM, far: depthM });
    sunCamera.updateProjectionMatrix();
    sunCamera.updateMatrixWorld();
    toMap.copy(CLIP_TO_MAP).multiply(sunCamera.projectionMatrix);
    toMap.multiply(sunCamera.matrixWorldInverse);
  }
}

/** Its depth is read by comparing, and it has one channel of colour. */
export function shadowTarget(texels: number): WebGLRenderTarget {
  const depthTexture = new DepthTexture(texels, texels, UnsignedShortType);
  depthTexture.compareFunction = LessEqualCompare;
  depthTexture.minFilter = depthTexture.magFilter = LinearFilter;
  return new WebGLRenderTarget(texels, texels, { depthTexture, format: RedFormat });
}

function castersIn(root: Object3D, except: readonly Object3D[], found: Caster[] = []): Caster[] {
  if (!root.visible || except.includes(root)) return found;
  if (root.castShadow && root instanceof Mesh) found.push(root);
  for (const child of root.children) castersIn(child, except, found);
  return found;
}
