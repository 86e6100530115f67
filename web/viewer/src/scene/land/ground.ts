// Draws the chosen chunks. Each is the same small grid, which the GPU lifts by its sheet's heights,
// so a sheet costs one texture and one call.
import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  FloatType,
  Group,
  type IUniform,
  RedFormat,
  type ShaderMaterial,
  type Texture,
  Vector3,
} from "three";
import type { Camera } from "../camera.js";
import { Instances } from "../instances.js";
import { DRAW_ORDER, type Shading } from "../shading.js";
import { type Chosen, CHUNK_SQUARES, sideOfM } from "./chunks.js";
import source from "./ground.glsl?raw";
import paint from "./paint.glsl?raw";
import type { Sheet } from "./sheet.js";

/** A chunk's vertices along one side, with one more at each end for the skirt. */
const SIDE = CHUNK_SQUARES + 3;

/** A vertex is its column, 1 if it is the foot of the skirt, and its row. */
export const GRID = { vertices: gridVertices(), triangles: gridTriangles() };

export class Ground {
  readonly group = new Group();
  private readonly material: ShaderMaterial;
  private readonly heights: IUniform<Texture | null> = { value: null };
  private readonly sheets = new Map<Sheet, { heights: Texture; chunks: Instances }>();
  private readonly middleM = new Vector3();

  constructor(shading: Shading) {
    const uniforms = { heights: this.heights };
    this.material = shading.material(`${paint}\n${source}`, { uniforms });
  }

  /** Returns the texture of its heights. */
  add(sheet: Sheet): Texture {
    const heights = new DataTexture(
      sheet.heightsM,
      sheet.columns,
      sheet.rows,
      RedFormat,
      FloatType,
    );
    heights.needsUpdate = true;
    const grid = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(GRID.vertices, 3))
      .setIndex(new BufferAttribute(GRID.triangles, 1));
    const chunks = new Instances(grid, this.material, DRAW_ORDER.ground);
    chunks.mesh.visible = false;
    chunks.mesh.onBeforeRender = () => {
      this.heights.value = heights;
      this.material.uniformsNeedUpdate = true;
    };
    this.sheets.set(sheet, { heights, chunks });
    this.group.add(chunks.mesh);
    return heights;
  }

  remove(sheet: Sheet): void {
    const held = this.sheets.get(sheet);
    this.sheets.delete(sheet);
    held?.chunks.mesh.removeFromParent();
    held?.chunks.dispose();
    held?.heights.dispose();
  }

  /** `chosen` is nearest first, so that few hidden pixels are painted. */
  draw(chosen: readonly Chosen[], camera: Camera): void {
    const { eyeM } = camera;
    for (const { chunks } of this.sheets.values()) chunks.clear();
    chosen.forEach(({ chunk, skirtM }, rank) => {
      const { sheet, column, row, stride, lowM, highM } = chunk;
      const x = sheet.cornerM[0] + column * sheet.spacingM;
      const z = sheet.cornerM[1] + row * sheet.spacingM;
      const halfM = sideOfM(chunk) / 2;
      this.middleM.set(x + halfM, sheet.baseM + (lowM + highM) / 2, z + halfM);
      const radiusM = Math.hypot(halfM, halfM, (highM - lowM) / 2 + skirtM);
      const chunks = this.sheets.get(sheet)?.chunks;
      if (!chunks || !camera.frames(this.middleM, 0, radiusM)) return;
      if (chunks.count === 0) chunks.mesh.renderOrder = DRAW_ORDER.ground + rank / chosen.length;
      const traits = [column, row, stride, sheet.spacingM];
      chunks.add(x - eyeM.x, sheet.baseM - eyeM.y, z - eyeM.z, skirtM, traits);
    });
    for (const { chunks } of this.sheets.values()) chunks.upload();
  }

  dispose(): void {
    for (const sheet of this.sheets.keys()) this.remove(sheet);
  }
}

function gridVertices(): Float32Array {
  const inside = (at: number) => Math.min(Math.max(at - 1, 0), CHUNK_SQUARES);
  const isRim = (at: number) => at === 0 || at === SIDE - 1;
  const vertices = Array.from({ length: SIDE * SIDE }, (_, vertex) => {
    const [across, down] = [vertex % SIDE, Math.floor(vertex / SIDE)];
    return [inside(across), Number(isRim(across) || isRim(down)), inside(down)];
  });
  return Float32Array.from(vertices.flat());
}

/** As in the server's terrain, the diagonal joins a square's least corner to its greatest. */
function gridTriangles(): Uint16Array {
  const indices: number[] = [];
  for (let down = 0; down < SIDE - 1; down++) {
    for (let across = 0; across < SIDE - 1; across++) {
      const first = down * SIDE + across;
      const last = first + SIDE + 1;
      indices.push(first, last, first + 1, first, last - 1, last);
    }
  }
  return Uint16Array.from(indices);
}
