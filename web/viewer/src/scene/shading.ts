// Makes materials that share one sun, one haze and one map of the land.
import {
  DataTexture,
  DoubleSide,
  Group,
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  Matrix4,
  Mesh,
  PlaneGeometry,
  RepeatWrapping,
  ShaderMaterial,
  type ShaderMaterialParameters,
  type Texture,
  Vector2,
  Vector3,
  Vector4,
  type WebGLRenderTarget,
} from "three";
import type { Camera } from "./camera.js";
import { SUN } from "./land/map.js";
import { makeNoiseTile, NOISE_SIDE } from "./noise.js";
import shared from "./shading.glsl?raw";
import { daylightUniforms } from "./sky/daylight.js";
import lamps from "./zones/lamps.glsl?raw";
import { lampUniforms } from "./zones/lamps.js";

const prelude = `${shared}\n${lamps}`;

/** Every pattern's size divides this, so the eye's position can be wrapped before it is an f32. */
const PATTERN_PERIOD_M = 4096;
/** Every drift in the shaders is back where it began after this long. */
const CLOCK_PERIOD_S = 4096;
const DEPTH_ONLY = "void main() { gl_FragColor = vec4(0.0); }";

/** Shadows go on the floor before figures stand on it, and the sky fills only what is left. */
export const DRAW_ORDER = {
  scenery: 0,
  ground: 1,
  grass: 2,
  shadows: 3,
  figures: 4,
  sky: 5,
  inHand: 6,
  translucent: 7,
  previewDepth: 8,
  preview: 9,
  sprites: 10,
};

export class Shading {
  /** Described in shading.glsl and land/paint.glsl. */
  readonly uniforms = sharedUniforms();
  /** Shapes of no size, for a frame that is to compile what it would not yet draw. */
  readonly primers = new Group();
  private readonly speck = new PlaneGeometry(0, 0);
  private readonly materials: ShaderMaterial[] = [];
  private readonly twins = new Map<ShaderMaterial, ShaderMaterial>();
  private readonly sceneryMiddleM = new Vector3();
  private shadowMaps = 0;

  constructor(
    readonly isEndless: boolean,
    /** Whether detail is given up for speed. */
    private readonly isHurried = false,
  ) {}

  /** `source` holds both stages, told apart by `VERTEX`. */
  material(source: string, parameters: ShaderMaterialParameters = {}): ShaderMaterial {
    const material = new ShaderMaterial({
      ...parameters,
      defines: {
        ...parameters.defines,
        ENDLESS: this.isEndless,
        HURRIED: this.isHurried,
        SHADOW_MAPS: this.shadowMaps,
      },
      uniforms: { ...this.uniforms, ...parameters.uniforms },
      vertexShader: `#define VERTEX\n${prelude}\n${source}`,
      fragmentShader: `${prelude}\n${source}`,
    });
    this.materials.push(material);
    return material;
  }

  /** For a material that may first be needed in mid-game, when compiling it would be a hitch. */
  prime(material: ShaderMaterial): ShaderMaterial {
    const mesh = new Mesh(this.speck, material);
    mesh.frustumCulled = false;
    mesh.castShadow = !material.transparent;
    this.primers.add(mesh);
    return material;
  }

  /** Draws the same shapes into a map of shadows. A source that cuts holes must heed `CASTING`. */
  twinOf(material: ShaderMaterial): ShaderMaterial {
    let twin = this.twins.get(material);
    if (twin) return twin;
    const { uniforms, vertexShader, fragmentShader } = material;
    twin = new ShaderMaterial({
      uniforms,
      vertexShader,
      fragmentShader: fragmentShader.includes("discard;") ? fragmentShader : DEPTH_ONLY,
      defines: { ...material.defines, CASTING: true },
      colorWrite: false,
      side: DoubleSide,
    });
    this.twins.set(material, twin);
    this.materials.push(twin);
    return twin;
  }

  /** Call it in every frame. A change compiles all anew, as software pays for branches it skips. */
  useShadowMaps(count: number): void {
    this.primers.visible = this.isEndless && count !== this.shadowMaps;
    if (count === this.shadowMaps) return;
    this.shadowMaps = count;
    for (const material of this.materials) {
      material.defines.SHADOW_MAPS = count;
      material.needsUpdate = true;
    }
  }

  /** An endless `sideM` says that there is no scenery. */
  useSceneryMap(map: WebGLRenderTarget, middleM: Vector3, sideM: number): void {
    const { uniforms } = this;
    this.sceneryMiddleM.copy(middleM);
    uniforms.sceneryHeights.value = map.depthTexture;
    uniforms.sceneryContacts.value = map.texture;
    uniforms.sceneryMapPerM.value = 1 / sideM;
    uniforms.sceneryTexelM.value = sideM === Infinity ? 0 : sideM / map.width;
  }

  update({ eyeM, focusM }: Camera, elapsedS: number): void {
    const { uniforms } = this;
    const wrap = (metres: number) => MathUtils.euclideanModulo(metres, PATTERN_PERIOD_M);
    uniforms.sceneryMapAtEyeM.value.subVectors(eyeM, this.sceneryMiddleM);
    uniforms.focusAtM.value.subVectors(focusM, eyeM);
    uniforms.patternAtEyeM.value.set(wrap(eyeM.x), wrap(eyeM.y), wrap(eyeM.z));
    uniforms.clockS.value = (uniforms.clockS.value + elapsedS) % CLOCK_PERIOD_S;
  }

  dispose(): void {
    for (const material of this.materials) material.dispose();
    this.uniforms.noiseTile.value.dispose();
    this.speck.dispose();
  }
}

function sharedUniforms() {
  const noise = smoothTexture(makeNoiseTile(), NOISE_SIDE, NOISE_SIDE);
  noise.wrapS = noise.wrapT = RepeatWrapping;
  const texture = () => ({ value: null as Texture | null });
  const four = <T>(make: () => T) => ({ value: Array.from({ length: 4 }, make) });
  return {
    ...lampUniforms(),
    ...daylightUniforms(),
    sun: { value: SUN },
    noiseTile: { value: noise },
    landMap: texture(),
    blendMap: texture(),
    landMapAtEye: { value: new Vector2() },
    landMapPerM: { value: new Vector2() },
    farMap: texture(),
    farBlendMap: texture(),
    farMapAtEye: { value: new Vector2() },
    farMapPerM: { value: new Vector2() },
    layerColours: { value: new Matrix4() },
    layerGrassiness: { value: new Vector4() },
    layerRockiness: { value: new Vector4() },
    layerPlainness: { value: new Vector4() },
    layerPlacing: four(() => new Vector4()),
    layerImages: four((): Texture | null => null),
    closeShadows: texture(),
    wideShadows: texture(),
    toCloseShadows: { value: new Matrix4() },
    toWideShadows: { value: new Matrix4() },
    shadowTexels: { value: new Vector4() },
    figureShadowsM: { value: 0 },
    sceneryHeights: texture(),
    sceneryContacts: texture(),
    sceneryMapAtEyeM: { value: new Vector3() },
    sceneryMapPerM: { value: 0 },
    sceneryTexelM: { value: 0 },
    focusAtM: { value: new Vector3() },
    patternAtEyeM: { value: new Vector3() },
    edgesM: { value: new Vector4() },
    seaLevelM: { value: 0 },
    seaDepthM: { value: 1 },
    summitM: { value: 0 },
    hazeM: { value: 1 },
    reachM: { value: 1 },
    clockS: { value: 0 },
  };
}

export function smoothTexture(
  texels: Uint8ClampedArray,
  columns: number,
  rows: number,
): DataTexture {
  const texture = new DataTexture(new Uint8Array(texels.buffer), columns, rows);
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}
