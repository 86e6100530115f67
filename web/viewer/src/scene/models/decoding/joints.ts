// Samples every clip ahead of time, so that the GPU animates any number of a model in one call.
import {
  type AnimationClip,
  AnimationMixer,
  LoopOnce,
  Matrix4,
  type Object3D,
  PropertyBinding,
  type Skeleton,
} from "three";
import { type Clip, type Rig, RIG_COLUMNS } from "./decoded.js";

const FRAMES_PER_S = 30;
/** 8 MB. A model with more than fits is sampled less often. */
const MAX_TEXELS = RIG_COLUMNS * 512;
/** The tallest texture that every GPU takes. */
const MAX_ROWS = 2048;

interface Joint {
  readonly node: Object3D;
  /** From where the vertices are to the node's own space. */
  readonly binding: Matrix4;
}

/** The bones of skins, and the nodes that clips move with rigid meshes on them. */
export class Joints {
  private readonly joints: Joint[] = [];
  private readonly firstOf = new Map<Skeleton | Object3D, number>();
  private readonly animated = new Set<unknown>();

  constructor(
    private readonly scene: Object3D,
    private readonly clips: readonly AnimationClip[],
  ) {
    for (const { name } of clips.flatMap((clip) => clip.tracks)) {
      const { nodeName } = PropertyBinding.parseTrackName(name);
      this.animated.add(PropertyBinding.findNode(scene, nodeName));
    }
  }

  get canMove(): boolean {
    return this.clips.length > 0;
  }

  /** The number of its first bone. */
  ofSkin(skeleton: Skeleton): number {
    const { bones, boneInverses } = skeleton;
    return this.add(
      skeleton,
      bones.map((node, bone) => ({ node, binding: boneInverses[bone] })),
    );
  }

  /** The joint that carries a rigid mesh, and the matrix that its vertices must be given first. */
  ofRigid(mesh: Object3D): { joint: number; placing: Matrix4 } {
    let node = mesh;
    const toNode = new Matrix4();
    for (; node.parent && !this.animated.has(node); node = node.parent)
      toNode.premultiply(node.matrix);
    // What a clip grows from nothing has no inverse at rest.
    const rest = node.matrixWorld.determinant() === 0 ? new Matrix4() : node.matrixWorld.clone();
    const joint = this.add(node, [{ node, binding: rest.clone().invert() }]);
    return { joint, placing: rest.multiply(toNode) };
  }

  bake(): Rig | undefined {
    if (!this.canMove) return undefined;
    const clips = this.layOutClips();
    const texels = (clips[clips.length - 1].lastFrame + 1) * this.joints.length * 3;
    const rows = Math.ceil(texels / RIG_COLUMNS);
    if (rows > MAX_ROWS) throw new Error("it has too many joints and clips");
    const matrices = new Float32Array(rows * RIG_COLUMNS * 4);
    this.record(matrices, 0);

    const mixer = new AnimationMixer(this.scene);
    clips.forEach(({ seconds, firstFrame, lastFrame }, index) => {
      const action = mixer.clipAction(this.clips[index]).setLoop(LoopOnce, 1).play();
      for (let frame = firstFrame; frame <= lastFrame; frame++) {
        action.time = (seconds * (frame - firstFrame)) / (lastFrame - firstFrame);
        mixer.update(0);
        this.record(matrices, frame);
      }
      action.stop();
    });
    return { joints: this.joints.length, matrices, clips };
  }

  private add(key: Skeleton | Object3D, joints: Joint[]): number {
    let first = this.firstOf.get(key);
    if (first === undefined) {
      this.firstOf.set(key, (first = this.joints.length));
      this.joints.push(...joints);
    }
    return first;
  }

  private layOutClips(): Clip[] {
    const allS = this.clips.reduce((sum, clip) => sum + clip.duration, 0);
    const framesPerS = Math.min(FRAMES_PER_S, MAX_TEXELS / (this.joints.length * 3) / allS);
    let lastFrame = 0;
    return this.clips.map(({ name, duration }) => {
      const firstFrame = lastFrame + 1;
      lastFrame = firstFrame + Math.max(Math.round(duration * framesPerS), 1);
      return { name, seconds: duration, firstFrame, lastFrame };
    });
  }

  private record(matrices: Float32Array, frame: number): void {
    const matrix = new Matrix4();
    this.scene.updateMatrixWorld(true);
    this.joints.forEach(({ node, binding }, joint) => {
      const { elements } = matrix.multiplyMatrices(node.matrixWorld, binding).transpose();
      matrices.set(elements.slice(0, 12), (frame * this.joints.length + joint) * 12);
    });
  }
}
