// The six forms, each filling a unit cube about the origin.
import type { Form, Triple } from "@throng/client";
import {
  BoxGeometry,
  BufferGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  IcosahedronGeometry,
} from "three";
import { mergeGeometries, mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

const FORMS: readonly Form[] = ["box", "ramp", "cylinder", "cone", "ball", "ring"];
/** Made as the page opens, since the round ones would take too long for a frame. */
const SHAPES = [false, true].map((isFine) => FORMS.map((form) => makeShape(form, isFine)));

/** Round forms have a coarse model too, for when they are small on the screen. */
export function formGeometry(form: Form, isFine: boolean): BufferGeometry {
  return new BufferGeometry().copy(SHAPES[Number(isFine)][FORMS.indexOf(form)]);
}

function makeShape(form: Form, isFine: boolean): BufferGeometry {
  const sides = isFine ? 20 : 8;
  switch (form) {
    case "box":
      return marked(new BoxGeometry());
    case "ramp":
      return marked(ramp());
    case "cylinder":
      return marked(new CylinderGeometry(0.5, 0.5, 1, sides), 1);
    case "cone":
      return marked(new CylinderGeometry(0, 0.5, 1, sides, isFine ? 3 : 1), 1);
    case "ball":
      return marked(mergeVertices(new IcosahedronGeometry(0.5, isFine ? 3 : 1)), 2);
    case "ring":
      return ring(isFine ? 64 : 20);
  }
}

/** The room that a collider takes: a round one is as wide as its x says, every way. */
export function colliderSize({ shape, size }: { shape: Form; size: Triple }): Triple {
  const [x, y] = size;
  return shape === "ball" ? [x, x, x] : shape === "cylinder" ? [x, y, x] : size;
}

function ramp(): BufferGeometry {
  const shape = new BoxGeometry();
  const { position } = shape.attributes;
  for (let at = 0; at < position.count; at++) {
    if (position.getZ(at) < 0) position.setY(at, -0.5);
  }
  shape.computeVertexNormals();
  return shape;
}

/** All of it lies on the outer circle: the shader moves the inner side in, by the band's width. */
function ring(sides: number): BufferGeometry {
  const corners = [
    { y: -0.5, inset: 0 },
    { y: 0.5, inset: 0 },
    { y: 0.5, inset: 1 },
    { y: -0.5, inset: 1 },
  ];
  const faces = corners.map((bottom, face) => {
    const band = marked(new CylinderGeometry(0.5, 0.5, 1, sides, 1, true), 2);
    const { position, normal, mould } = band.attributes;
    const [outward, upward] = [[1, 0, -1, 0][face], [0, 1, 0, -1][face]];
    for (let at = 0; at < position.count; at++) {
      const { y, inset } = position.getY(at) < 0 ? bottom : corners[(face + 1) % 4];
      position.setY(at, y);
      mould.setY(at, inset);
      normal.setXYZ(at, normal.getX(at) * outward, upward, normal.getZ(at) * outward);
    }
    return band;
  });
  return mergeGeometries(faces);
}

/** `roundness` is 0 for flat faces, 1 for a form turned about y, and 2 for one with no edges. */
function marked(shape: BufferGeometry, roundness = 0): BufferGeometry {
  const mould = Array.from({ length: shape.attributes.position.count }, () => [roundness, 0]);
  return shape.setAttribute("mould", new Float32BufferAttribute(mould.flat(), 2));
}
