// Writes a model as a GLB: vertex colours, and no normals, which glTF takes to mean flat shading.
import { Buffer } from "node:buffer";
import { PALETTE } from "./shapes.mjs";

const COMPONENTS = { Uint8Array: 5121, Uint16Array: 5123, Float32Array: 5126 };
const TYPES = { 1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4" };
const MATERIALS = [
  { name: "matte", pbrMetallicRoughness: { metallicFactor: 0 } },
  { name: "glow", extensions: { KHR_materials_unlit: {} } },
  { name: "paint", pbrMetallicRoughness: { metallicFactor: 0 } },
];
const [MATTE, GLOW, PAINT] = MATERIALS.keys();
const GLOWING = [PALETTE.spark, PALETTE.flame];

/**
 * `nodes` are `{ name, faces?, at?, parent? }`, where `at` is a pivot in the model's own space.
 * `clips` give, by name, `{ seconds, tracks }`; a track is `[node, property, values]`.
 * If `isSkinned`, the nodes are the joints of one skin, and their faces one mesh.
 */
export function glb({ nodes, clips = {}, isSkinned = false }) {
  const data = new Data();
  const indexOf = (name) => nodes.findIndex((node) => node.name === name);
  const pivotOf = (name) => nodes[indexOf(name)]?.at ?? [0, 0, 0];
  const json = { asset: { version: "2.0" }, extensionsUsed: ["KHR_materials_unlit"], meshes: [] };
  const addMesh = (faces, pivot) => json.meshes.push(mesh(data, faces, pivot)) - 1;

  json.nodes = nodes.map(({ name, faces, parent }) => {
    const children = nodes.filter((it) => it.parent === name).map((it) => indexOf(it.name));
    return {
      name,
      translation: minus(pivotOf(name), pivotOf(parent)),
      children: children.length > 0 ? children : undefined,
      mesh: faces && !isSkinned ? addMesh(faces, pivotOf(name)) : undefined,
    };
  });
  const roots = nodes.filter((node) => !node.parent).map((node) => indexOf(node.name));
  if (isSkinned) {
    const faces = nodes.flatMap((node, joint) => node.faces.map((face) => ({ ...face, joint })));
    const unbind = ({ at }) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at[0], -at[1], -at[2], 1];
    const inverseBindMatrices = data.add(Float32Array, nodes.map(unbind));
    json.skins = [{ joints: [...nodes.keys()], inverseBindMatrices }];
    roots.push(json.nodes.push({ name: "skin", skin: 0, mesh: addMesh(faces, [0, 0, 0]) }) - 1);
  }
  const animations = Object.entries(clips).map((clip) => animation(data, clip, indexOf));
  if (animations.length > 0) json.animations = animations;
  const hasPaint = nodes.some(({ faces }) => faces?.some((face) => face.isPainted));
  const materials = hasPaint ? MATERIALS : MATERIALS.slice(0, PAINT);
  return data.pack({ ...json, materials, scene: 0, scenes: [{ nodes: roots }] });
}

const minus = (a, b) => a.map((part, axis) => part - b[axis]);

function materialOf({ colour, isPainted }) {
  if (isPainted) return PAINT;
  return GLOWING.includes(colour) ? GLOW : MATTE;
}

function mesh(data, faces, pivot) {
  const groups = MATERIALS.map((_, index) => faces.filter((face) => materialOf(face) === index));
  const primitive = (group, material) =>
    group.length > 0 ? [{ ...triangles(data, group, pivot), material }] : [];
  return { primitives: groups.flatMap(primitive) };
}

function triangles(data, faces, pivot) {
  const [vertices, indexByKey, indices] = [[], new Map(), []];
  for (const { points, colour, joint } of faces) {
    const corners = points.map((point) => {
      const at = minus(point, pivot).map((metres) => Math.round(metres * 1000) / 1000 + 0);
      const key = `${at} ${colour} ${joint}`;
      if (!indexByKey.has(key)) indexByKey.set(key, vertices.push({ at, colour, joint }) - 1);
      return indexByKey.get(key);
    });
    const [first, ...rest] = new Set(corners);
    rest.slice(1).forEach((corner, before) => indices.push([first], [rest[before]], [corner]));
  }
  const bytes = (of, more) => data.add(Uint8Array, vertices.map(of), more);
  const attributes = {
    POSITION: data.add(
      Float32Array,
      vertices.map(({ at }) => at),
      { isBounded: true },
    ),
    COLOR_0: bytes(({ colour }) => [...linear(colour), 255], { normalized: true }),
  };
  if (vertices[0].joint !== undefined) {
    attributes.JOINTS_0 = bytes(({ joint }) => [joint, 0, 0, 0]);
    attributes.WEIGHTS_0 = bytes(() => [255, 0, 0, 0], { normalized: true });
  }
  return { attributes, indices: data.add(Uint16Array, indices) };
}

function linear(colour) {
  const light = (byte) => Math.round(255 * ((byte / 255 + 0.055) / 1.055) ** 2.4);
  return [...Buffer.from(colour.slice(1), "hex")].map(light);
}

function animation(data, [name, { seconds, tracks }], indexOf) {
  const samplers = tracks.map(([, , values]) => {
    const moments = values.map((_, key) => [(seconds * key) / (values.length - 1)]);
    const input = data.add(Float32Array, moments, { isBounded: true });
    return { input, output: data.add(Float32Array, values) };
  });
  const channel = ([node, path], sampler) => ({ sampler, target: { node: indexOf(node), path } });
  return { name, samplers, channels: tracks.map(channel) };
}

/** A rotation about axis 0, 1 or 2. */
export function quaternion(axis, radians) {
  return [0, 0, 0, Math.cos(radians / 2)].with(axis, Math.sin(radians / 2));
}

/** The binary chunk, and the accessors that describe it. */
class Data {
  chunks = [];
  accessors = [];
  bufferViews = [];
  byteLength = 0;

  add(Kind, rows, { isBounded, normalized } = {}) {
    const bytes = Buffer.from(Kind.from(rows.flat()).buffer);
    const view = { buffer: 0, byteOffset: this.byteLength, byteLength: bytes.length };
    this.byteLength += this.chunks[this.chunks.push(padded(bytes, 0)) - 1].length;
    const extreme = (pick) =>
      rows[0].map((_, at) => Math.fround(pick(...rows.map((it) => it[at]))));
    this.accessors.push({
      bufferView: this.bufferViews.push(view) - 1,
      componentType: COMPONENTS[Kind.name],
      type: TYPES[rows[0].length],
      count: rows.length,
      normalized,
      ...(isBounded && { min: extreme(Math.min), max: extreme(Math.max) }),
    });
    return this.accessors.length - 1;
  }

  pack(json) {
    const { accessors, bufferViews, byteLength } = this;
    const whole = { ...json, accessors, bufferViews, buffers: [{ byteLength }] };
    const text = padded(Buffer.from(JSON.stringify(whole)), " ");
    const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
    return Buffer.concat([
      Buffer.from("glTF"),
      words(2, 28 + text.length + byteLength, text.length),
      Buffer.from("JSON"),
      text,
      words(byteLength),
      Buffer.from("BIN\0"),
      ...this.chunks,
    ]);
  }
}

function padded(bytes, filler) {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
}
