// What is drawn for a prefab, and what stands on what.
import type { Piece, Prefab } from "@throng/client";
import { Box3, BoxGeometry, Group, Mesh, MeshStandardMaterial, Vector3 } from "three";
import { expect, test } from "vitest";
import { Actor } from "../src/scene/crowd/actor.js";
import { Outfit } from "../src/scene/crowd/outfit.js";
import { findMuzzle } from "../src/scene/crowd/parts.js";
import { Joints } from "../src/scene/models/decoding/joints.js";
import { surfacesOf } from "../src/scene/models/decoding/surfaces.js";
import { Plan, Plot } from "../src/scene/scenery/plan.js";
import { colourOf, holds, modelOf } from "../src/world/fields.js";

const LEVEL = { heightM: () => 0 };
const CUBE = { shape: "box", size: [2, 2, 2] } as const;

test.each<[Partial<Prefab>, string[]]>([
  [{ body: "avatar", collider: CUBE }, ["figure"]],
  [{ body: "walker", collider: CUBE }, ["figure"]],
  [{ body: "dynamic", collider: CUBE }, ["box"]],
  [{ body: "trigger", collider: CUBE }, []],
  [{ body: "kinematic" }, []],
])("with no look, %j is drawn as %j", (options, drawn) => {
  const { isFigure, fittings } = outfitOf(options);

  expect([...(isFigure ? ["figure"] : []), ...fittings.map(({ part }) => part.shape)]).toEqual(
    drawn,
  );
});

test("a bare walker is as tall as its collider, and a declared figure keeps its own height", () => {
  const walker = { body: "walker", collider: { shape: "cylinder", size: [1, 3, 1] } } as const;

  expect(outfitOf(walker).heightM).toBeCloseTo(3);
  expect(outfitOf({ ...walker, look: { model: "figure", parts: [] } }).heightM).toBe(1.8);
});

test("paints and conditions follow a field's value as text", () => {
  const entity = { id: 1n, prefab: "Lamp", components: { Lamp: { on: true, name: "toString" } } };

  expect(colourOf(entity, { by: "Lamp.on", colours: { true: "#ffffff" } })).toBe("#ffffff");
  expect(colourOf(entity, { by: "Lamp.name", colours: {} })).toBeUndefined();
  expect([holds(entity, "Lamp.on=true"), holds(entity, "Gone.on=true")]).toEqual([true, false]);
});

test("a field chooses the model, and other values get the look's own", () => {
  const models = { by: "Home.level", files: { 2: "models/cabin.glb" } };
  const look = { model: "models/tent.glb", models, parts: [] };
  const home = (level: number) => ({ id: 1n, prefab: "Home", components: { Home: { level } } });

  expect(modelOf(home(2), look)).toBe("models/cabin.glb");
  expect(modelOf(home(3), look)).toBe("models/tent.glb");
});

test.each([
  [
    ["roof", "Paint.001"],
    [true, false],
  ],
  [["roof", "wall"], [false]],
])("of the materials %j, those that keep their colour are %j", (names, keep) => {
  const meshes = names.map(
    (name) => new Mesh(new BoxGeometry(), new MeshStandardMaterial({ name })),
  );

  const surfaces = surfacesOf(meshes, new Joints(new Group().add(...meshes), []), new Box3());

  expect(surfaces.map(({ finish }) => finish.keepsColour)).toEqual(keep);
});

test("a swing takes what a figure holds from over its head to below its hip, again and again", () => {
  const [shape, none] = [{ shape: "box", size: [0.1, 0.1, 1.2] } as const, [0, 0, 0] as const];
  const axe = { ...shape, at: none, turn: none, glow: false, opacity: 1, held: true };
  const outfit = outfitOf({ look: { model: "figure", animation: "swing", parts: [axe] } });
  const pose = { x: 0, y: 0, z: 0, yaw: 0 };
  const actor = new Actor({ id: 1n, prefab: "Woodcutter", components: {} }, outfit, pose);
  const [plan, end] = [new Plan(LEVEL, []), new Vector3()];

  const heightsM = Array.from({ length: 120 }, () => {
    actor.moveTo(pose, plan, 1 / 60);
    actor.posture.solve();
    findMuzzle(actor, end);
    return end.y;
  }).slice(60);

  expect(Math.max(...heightsM)).toBeGreaterThan(1.9);
  expect(Math.min(...heightsM)).toBeLessThan(0.86);
});

test("a tilted body turns about the middle of its collider", () => {
  const entity = { id: 1n, prefab: "Crate", components: { Tilt: { x: 1, y: 0, z: 0, w: 0 } } };
  const pose = { x: 5, y: 0, z: 0, yaw: 1 };
  const actor = new Actor(entity, outfitOf({ body: "dynamic", collider: CUBE }), pose);

  actor.moveTo(pose, planOf([]), 1 / 60);

  expect(actor.originM.distanceTo(new Vector3(5, 2, 0))).toBeLessThan(1e-6);
});

test.each([0, 1e6])("%d m out, feet find a turned ramp and not the roof above it", (x) => {
  const plan = planOf([
    piece({ shape: "ramp", at: [x, 0, 0], size: [2, 2, 20], yaw: Math.PI / 2 }),
    piece({ at: [x, 4, 0], size: [1000, 0.5, 1000] }),
  ]);

  expect(plan.floorM(x + 5, 1.5, 0)).toBeCloseTo(1.5);
  expect(plan.floorM(x + 5, 1.5, 3)).toBe(0);
  expect(plan.floorM(x + 5, 4.5, 0)).toBe(4.5);
});

test("grass grows under a bridge, and not through a floor", () => {
  const plan = planOf([piece({ size: [4, 0.05, 4] }), piece({ at: [9, 3, 0] })]);

  expect([plan.isPaved(1, 0, 1), plan.isPaved(9, 0, 0)]).toEqual([true, false]);
});

function outfitOf(options: Partial<Prefab>): Outfit {
  return new Outfit({ name: "Thing", body: "static", look: { parts: [] }, ...options });
}

function planOf(pieces: Piece[]): Plan {
  const plot = new Plot();
  for (const each of pieces) plot.add(each);
  return new Plan(LEVEL, [plot]);
}

function piece(options: Partial<Piece>): Piece {
  return { ...CUBE, kind: "solid", at: [0, 0, 0], yaw: 0, surface: "plain", ...options };
}
