// One shape drawn many times in one call, from a list that is written anew when it changes.
import {
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  Mesh,
} from "three";
import { DRAW_ORDER } from "./shading.js";

const FIRST_CAPACITY = 256;

/** Each instance has a `vec4` named `placement`, and more that its shader defines: its traits. */
export class Instances {
  readonly mesh: Mesh<InstancedBufferGeometry>;
  count = 0;
  private buffer: InstancedInterleavedBuffer;

  constructor(
    shape: BufferGeometry,
    material: Material,
    drawOrder: number,
    private readonly traitNames = ["traits"],
  ) {
    const geometry = new InstancedBufferGeometry();
    geometry.index = shape.index;
    geometry.attributes = { ...shape.attributes };
    this.mesh = new Mesh(geometry, material);
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = drawOrder;
    this.mesh.castShadow = drawOrder === DRAW_ORDER.figures;
    this.buffer = this.allocate(FIRST_CAPACITY);
  }

  clear(): void {
    this.count = 0;
  }

  add(x: number, y: number, z: number, w: number, traits: ArrayLike<number>): void {
    if (this.count === this.buffer.count) {
      const full = this.buffer.array;
      // three.js fixes a geometry's number of instances until it is disposed of.
      this.mesh.geometry.dispose();
      this.buffer = this.allocate(this.count * 2);
      this.buffer.array.set(full);
    }
    const { array, stride } = this.buffer;
    const at = this.count++ * stride;
    array[at] = x;
    array[at + 1] = y;
    array[at + 2] = z;
    array[at + 3] = w;
    array.set(traits, at + 4);
  }

  upload(): void {
    this.mesh.geometry.instanceCount = this.count;
    this.mesh.visible = this.count > 0;
    this.buffer.clearUpdateRanges();
    this.buffer.addUpdateRange(0, this.count * this.buffer.stride);
    this.buffer.needsUpdate = true;
  }

  dispose(): void {
    this.mesh.geometry.dispose();
  }

  private allocate(capacity: number): InstancedInterleavedBuffer {
    const names = ["placement", ...this.traitNames];
    const stride = names.length * 4;
    const buffer = new InstancedInterleavedBuffer(new Float32Array(capacity * stride), stride);
    buffer.setUsage(DynamicDrawUsage);
    names.forEach((name, at) => {
      this.mesh.geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, 4, at * 4));
    });
    return buffer;
  }
}
