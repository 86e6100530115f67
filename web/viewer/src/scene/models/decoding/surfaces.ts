// Merges a model's meshes into one surface for each finish.
import {
  type Box3,
  DoubleSide,
  Matrix3,
  Matrix4,
  type Mesh,
  type MeshBasicMaterial,
  MeshStandardMaterial,
  SkinnedMesh,
  type Texture,
  Vector2,
  Vector3,
} from "three";
import {
  type Attribute,
  type DecodedSurface,
  type Finish,
  floats,
  type Sampling,
} from "./decoded.js";
import type { Joints } from "./joints.js";

type Material = MeshStandardMaterial | MeshBasicMaterial;

/** `bounds` grows to take them in. */
export function surfacesOf(meshes: Mesh[], joints: Joints, bounds: Box3): DecodedSurface[] {
  const merged = new Map<string, Merger>();
  const isPaint = ({ material }: Mesh) => /^paint/i.test((material as Material).name);
  const hasPaint = meshes.some(isPaint);
  for (const mesh of meshes) {
    const keepsColour = hasPaint && !isPaint(mesh);
    const finish = { ...finishOf(mesh.material as Material), keepsColour };
    const key = JSON.stringify(finish);
    const merger = merged.get(key) ?? new Merger(finish, joints, bounds);
    merged.set(key, merger);
    merger.add(mesh);
  }
  return [...merged.values()].map((merger) => merger.surface());
}

function finishOf(material: Material): Finish {
  const lit = material instanceof MeshStandardMaterial ? material : undefined;
  return {
    maps: {
      colourMap: samplingOf(material.map, true),
      glowMap: samplingOf(lit?.emissiveMap, true),
      normalMap: samplingOf(lit?.normalMap, false),
    },
    glow: lit?.emissive.toArray().map((each) => each * lit.emissiveIntensity) ?? [0, 0, 0],
    roughness: lit?.roughness ?? 1,
    cutoff: material.alphaTest,
    isBlended: material.transparent,
    isTwoSided: material.side === DoubleSide,
    isLit: lit !== undefined,
  };
}

function samplingOf(map: Texture | null | undefined, isColour: boolean): Sampling | undefined {
  const { path, wraps, isCrisp } = map?.userData ?? {};
  return typeof path === "string" ? { path, wraps, isCrisp, isColour } : undefined;
}

class Merger {
  private readonly indices: number[] = [];
  private readonly positions: number[] = [];
  private readonly normals: number[] = [];
  private readonly uvs: number[] = [];
  private readonly colours: number[] = [];
  private readonly bones: number[] = [];
  private readonly weights: number[] = [];

  constructor(
    private readonly finish: Finish,
    private readonly joints: Joints,
    private readonly bounds: Box3,
  ) {}

  add(mesh: Mesh): void {
    if (!mesh.geometry.attributes.normal) {
      // glTF asks for flat faces where there are no normals.
      if (mesh.geometry.index) mesh.geometry = mesh.geometry.toNonIndexed();
      mesh.geometry.computeVertexNormals();
    }
    this.addTriangles(mesh);
    if (mesh instanceof SkinnedMesh && mesh.geometry.attributes.skinIndex) this.addSkin(mesh);
    else this.addRigid(mesh);
    this.addPaint(mesh);
  }

  surface(): DecodedSurface {
    const attributes: Record<string, Attribute> = {
      position: floats(this.positions, 3),
      uv: floats(this.uvs, 2),
      normal: shares(Int16Array, 0x7fff, this.normals),
      paint: shares(Uint16Array, 0xffff, this.colours),
    };
    if (this.joints.canMove) {
      attributes.bones = { values: new Uint16Array(this.bones), width: 4, isNormalised: false };
      attributes.weights = shares(Uint16Array, 0xffff, this.weights);
    }
    return { finish: this.finish, indices: new Uint32Array(this.indices), attributes };
  }

  private addTriangles(mesh: Mesh): void {
    const { index, attributes } = mesh.geometry;
    const first = this.positions.length / 3;
    const isMirrored = !(mesh instanceof SkinnedMesh) && mesh.matrixWorld.determinant() < 0;
    const corners = isMirrored ? [0, 2, 1] : [0, 1, 2];
    for (let at = 0; at + 3 <= (index ?? attributes.position).count; at += 3) {
      for (const corner of corners)
        this.indices.push(first + (index ? index.getX(at + corner) : at + corner));
    }
  }

  private addRigid(mesh: Mesh): void {
    const { joint, placing } = this.joints.ofRigid(mesh);
    for (let vertex = 0; vertex < mesh.geometry.attributes.position.count; vertex++) {
      this.addVertex(mesh, vertex, placing, placing);
      this.bones.push(joint, 0, 0, 0);
      this.weights.push(1, 0, 0, 0);
    }
  }

  private addSkin(mesh: SkinnedMesh): void {
    const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
    const { bones, boneInverses } = mesh.skeleton;
    const atRest = bones.map((bone, at) => bone.matrixWorld.clone().multiply(boneInverses[at]));
    const first = this.joints.ofSkin(mesh.skeleton);
    const [rest, unmoved] = [new Matrix4(), new Matrix4()];
    for (let vertex = 0; vertex < position.count; vertex++) {
      rest.elements.fill(0);
      for (let slot = 0; slot < 4; slot++) {
        const weight = skinWeight.getComponent(vertex, slot);
        const bone = weight > 0 ? skinIndex.getComponent(vertex, slot) : 0;
        if (bone >= bones.length) throw new Error("a vertex names a joint that its skin lacks");
        atRest[bone].elements.forEach((each, at) => (rest.elements[at] += each * weight));
        this.bones.push(first + bone);
        this.weights.push(weight);
      }
      this.addVertex(mesh, vertex, this.joints.canMove ? unmoved : rest, rest);
    }
  }

  private addVertex({ geometry }: Mesh, vertex: number, placing: Matrix4, rest: Matrix4): void {
    const { position, normal } = geometry.attributes;
    this.bounds.expandByPoint(point.fromBufferAttribute(position, vertex).applyMatrix4(rest));
    point.fromBufferAttribute(position, vertex).applyMatrix4(placing);
    this.positions.push(point.x, point.y, point.z);
    point.fromBufferAttribute(normal, vertex).applyNormalMatrix(turning.getNormalMatrix(placing));
    // The fourth keeps each normal on a boundary of four bytes, which some GPUs need.
    this.normals.push(point.x, point.y, point.z, 0);
  }

  /** All of a surface's maps are read at the coordinates of its first. */
  private addPaint({ geometry, material }: Mesh): void {
    const { color, opacity, map, emissiveMap, normalMap } = material as MeshStandardMaterial;
    const first = map ?? emissiveMap ?? normalMap;
    first?.updateMatrix();
    const { position, color: own, [`uv${first?.channel || ""}`]: uv } = geometry.attributes;
    const factors = [color.r, color.g, color.b, opacity];
    for (let vertex = 0; vertex < position.count; vertex++) {
      if (first && uv) spot.set(uv.getX(vertex), uv.getY(vertex)).applyMatrix3(first.matrix);
      else spot.set(0, 0);
      this.uvs.push(spot.x, spot.y);
      factors.forEach((factor, part) => {
        const share = own && part < own.itemSize ? own.getComponent(vertex, part) : 1;
        this.colours.push(factor * share);
      });
    }
  }
}

const [point, spot, turning] = [new Vector3(), new Vector2(), new Matrix3()];

function shares(
  Values: Int16ArrayConstructor | Uint16ArrayConstructor,
  whole: number,
  from: number[],
): Attribute {
  const values = new Values(from.map((share) => Math.round(Math.min(share, 1) * whole)));
  return { values, width: 4, isNormalised: true };
}
