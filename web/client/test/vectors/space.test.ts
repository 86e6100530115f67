// Holds the geometry to the server's, to the bit.
import { expect, test } from "vitest";
import { rayBetween } from "../../src/space/ray.js";
import { newPose, Reckoner } from "../../src/space/reckoning.js";
import { Solid } from "../../src/space/solid.js";
import { cosine, direction, sine, yawFromRadians, yawToRadians } from "../../src/space/yaw.js";
import { readPiece } from "../../src/wire/look.js";
import { Motion } from "../../src/wire/motion.js";
import {
  changeStatic,
  contactJson,
  fromPatterns,
  MOTION_KEYS,
  poseText,
  sceneFrom,
  terrainFrom,
  toPatterns,
  vectorFrom,
  vectors,
  vectorText,
} from "./read.js";

test("yaws, sines and cosines agree", () => {
  for (const { yaw, pitch, floats, radians, rounded, ...vector } of vectors.yaws) {
    expect(vectorText(direction(yaw, pitch))).toBe(vector.direction);
    expect(toPatterns(yawToRadians(yaw), sine(yaw), cosine(yaw))).toBe(floats);
    expect(yawFromRadians(fromPatterns(radians)[0])).toBe(rounded);
  }
});

test("heights and slopes agree, beyond the edges too", () => {
  for (const vector of vectors.terrains) {
    const terrain = terrainFrom(vector);
    for (const probe of vector.probes) {
      const [x, z] = fromPatterns(probe);
      expect(toPatterns(x, z, terrain.heightM(x, z), ...terrain.slope(x, z))).toBe(probe);
    }
  }
});

test("solids of every form have the same footprints, and stop rays at the same places", () => {
  for (const { piece, probes } of vectors.solids) {
    const solid = Solid.ofPiece(readPiece(piece));
    for (const { line, footprint, contact, tilt, tilted } of probes) {
      const ray = rayBetween(vectorFrom(line[0]), vectorFrom(line[1]));
      const { gapM, outX, outZ, topM } = solid.footprint(ray.from.x, ray.from.z);
      const [x, y, z, w] = fromPatterns(tilt);
      expect(toPatterns(gapM, outX, outZ, topM)).toBe(footprint);
      expect(contactJson(solid.strike(ray))).toEqual(contact);
      expect(contactJson(solid.strikeTilted(ray, { x, y, z, w }))).toEqual(tilted);
    }
  }
});

test("rays end at the same places among terrain, scenery and static entities that come and go", () => {
  const met = { nothing: 0, map: 0, entity: 0 };
  for (const vector of vectors.scenes) {
    const scene = sceneFrom(vector);
    for (const { change, line, contact } of vector.probes) {
      changeStatic(scene, change);
      const ours = scene.strike(rayBetween(vectorFrom(line[0]), vectorFrom(line[1])));
      expect(contactJson(ours)).toEqual(contact);
      met[!ours ? "nothing" : ours.entity ? "entity" : "map"]++;
    }
  }
  expect(Math.min(...Object.values(met))).toBeGreaterThan(100);
});

test("motions are extrapolated to the same poses", () => {
  for (const vector of vectors.reckonings) {
    const reckoner = new Reckoner(vector.tickRate, vector.gravity, terrainFrom(vector));
    const motion = new Motion();
    for (const [numbers, age, pose] of vector.probes) {
      MOTION_KEYS.forEach((key, index) => (motion[key] = numbers[index]));
      expect(poseText(reckoner.pose(motion, fromPatterns(age)[0], newPose()))).toBe(pose);
    }
  }
});
