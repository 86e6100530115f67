// The very triangles that the GPU makes of a chunk.
import { BufferAttribute, BufferGeometry, Mesh, Raycaster, Vector3 } from "three";
import { type Chunk, sideOfM } from "../src/scene/land/chunks.js";
import { GRID } from "../src/scene/land/ground.js";

const meshes = new WeakMap<Chunk, Mesh>();

/** Drops a ray on them. */
export function drawnHeightM(chunk: Chunk, x: number, z: number): number | undefined {
  const { cornerM, spacingM, baseM } = chunk.sheet;
  const across = x - cornerM[0] - chunk.column * spacingM;
  const down = z - cornerM[1] - chunk.row * spacingM;
  if (Math.min(across, down) < 0 || Math.max(across, down) >= sideOfM(chunk)) return undefined;
  const ray = new Raycaster(new Vector3(across, chunk.highM + 1, down), new Vector3(0, -1, 0));
  if (!meshes.has(chunk)) meshes.set(chunk, meshOf(chunk));
  const hit = ray.intersectObject(meshes.get(chunk)!).at(0);
  return hit && baseM + hit.point.y;
}

/** As in ground.glsl, but with no skirt. */
function meshOf({ sheet, column, row, stride }: Chunk): Mesh {
  const positions = new BufferAttribute(GRID.vertices.slice(), 3);
  for (let vertex = 0; vertex < positions.count; vertex++) {
    const x = Math.min(column + positions.getX(vertex) * stride, sheet.columns - 1);
    const z = Math.min(row + positions.getZ(vertex) * stride, sheet.rows - 1);
    const heightM = sheet.heightsM[z * sheet.columns + x];
    positions.setXYZ(vertex, (x - column) * sheet.spacingM, heightM, (z - row) * sheet.spacingM);
  }
  const geometry = new BufferGeometry().setAttribute("position", positions);
  return new Mesh(geometry.setIndex(new BufferAttribute(GRID.triangles, 1)));
}
