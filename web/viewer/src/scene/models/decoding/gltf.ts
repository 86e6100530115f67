// Turns a GLB into surfaces and a rig.
import { Box3, LoadingManager, Mesh, type Object3D, Texture } from "three";
import { GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { type DecodedModel, WRAP } from "./decoded.js";
import { Joints } from "./joints.js";
import { surfacesOf } from "./surfaces.js";

const NEAREST = 9728;

export async function decodeModel(bytes: Uint8Array<ArrayBuffer>): Promise<DecodedModel> {
  const manager = new LoadingManager().setURLModifier(() => {
    throw new Error("it refers to a buffer outside itself");
  });
  const loader = new GLTFLoader(manager).register(nameImages);
  const { scene, animations } = await loader.parseAsync(bytes.slice().buffer, "");
  const meshes = meshesOf(scene);
  // A model that is all collider is an unseen wall.
  if (meshes.length === 0) return { surfaces: [], least: [0, 0, 0], greatest: [0, 0, 0] };
  scene.updateMatrixWorld(true);

  const joints = new Joints(scene, animations);
  const bounds = new Box3();
  const surfaces = surfacesOf(meshes, joints, bounds);
  const [least, greatest] = [bounds.min.toArray(), bounds.max.toArray()];
  return { surfaces, rig: joints.bake(), least, greatest };
}

/** Images are assets of their own, which come later: each texture only says which it wants. */
function nameImages({ json }: GLTFParser) {
  return {
    name: "THRONG_image_paths",
    loadTexture(index: number): Promise<Texture> {
      const { source, sampler } = json.textures[index];
      const {
        wrapS = WRAP.repeat,
        wrapT = WRAP.repeat,
        magFilter,
      } = json.samplers?.[sampler] ?? {};
      const texture = new Texture();
      const path = json.images?.[source]?.uri;
      texture.userData = { path, wraps: [wrapS, wrapT], isCrisp: magFilter === NEAREST };
      return Promise.resolve(texture);
    },
  };
}

function meshesOf(scene: Object3D | undefined): Mesh[] {
  const meshes: Mesh[] = [];
  scene?.traverse((node) => {
    if (node instanceof Mesh && node.geometry.attributes.position?.count >= 3) meshes.push(node);
  });
  return meshes;
}
