// Holds the motor to the server's, to the bit.
import { expect, test } from "vitest";
import { type Body, bodyFrom, hasFooting } from "../../src/space/body.js";
import { Motor } from "../../src/space/motor/motor.js";
import { roomAt } from "../../src/space/motor/room.js";
import { Solid } from "../../src/space/solid.js";
import { CROUCH, holds, type Input } from "../../src/wire/input.js";
import { readWorld } from "../../src/wire/world.js";
import { changeStatic, expectEqual, inputFrom, sceneFrom, stepJson, vectors } from "./read.js";

test("the motors take the same steps, through everything that a motor can meet", () => {
  const met: Record<string, number> = {};
  for (const [index, run] of vectors.runs.entries()) {
    const motor = new Motor(readWorld(run.world), sceneFrom(run));
    for (const { change, start, steps } of run.legs) {
      if (change) changeStatic(motor.scene, change);
      let body = bodyFrom({ ...start, vehicle: start.vehicle ?? undefined }, motor.scene.terrain);
      for (const [numbers, ...expected] of steps) {
        const [before, input] = [body, inputFrom(numbers)];
        body = motor.step(before, input);
        expectEqual(stepJson(body), expected, `run ${index}`);
        for (const [name, happened] of Object.entries(happenings(motor, before, input, body))) {
          met[name] = (met[name] ?? 0) + Number(happened);
        }
      }
    }
  }
  expect(Object.entries(met).filter(([, count]) => count < 10)).toEqual([]);
});

/** What a step went through, to show that the vectors reach it all. */
function happenings(motor: Motor, before: Body, input: Input, after: Body) {
  const { scene, settings } = motor;
  const hull = motor.hull(after);
  const { floor, ceilingM } = roomAt(scene, after, hull);
  const drives = hull.radiusM !== settings.radiusM;
  const steepness = Math.hypot(...scene.terrain.slope(after.x, after.z));
  const wall = scene.near(after.x, after.z).find((solid) => {
    const { gapM, topM } = solid.footprint(after.x, after.z);
    const touches = solid.substance === "solid" && Math.abs(gapM - hull.radiusM) < 0.004;
    return touches && solid.at.y < after.y + 1 && topM > after.y + hull.stepM;
  });
  const isOnRamp = after.support === "solid" && floor instanceof Solid && floor.form === "ramp";
  return {
    edge: Math.abs(after.x - scene.terrain.cornerM[0]) < 0.001,
    cliff: after.grounded && steepness > settings.maxSlope,
    jump: hasFooting(before) && !drives && after.vy > 5,
    box: wall?.form === "box",
    cylinder: wall?.form === "cylinder",
    ball: wall?.form === "ball",
    staticEntity: wall?.entity !== undefined,
    step: before.grounded && after.support === "solid" && after.y - before.y > 0.15,
    ramp: isOnRamp && !drives,
    ceiling: before.vy > 1 && Math.abs(after.y + hull.heightM - ceilingM) < 0.002,
    keptCrouching: after.crouched && !holds(input, CROUCH),
    dash: after.dashWaitTicks > before.dashWaitTicks,
    climb: after.support === "ladder" && after.vy > 0,
    descent: after.support === "ladder" && after.vy < 0,
    jumpOffLadder: before.support === "ladder" && after.support === "none" && after.vy > 5,
    swim: after.support === "water" && after.vy > 0,
    dive: after.support === "water" && holds(input, CROUCH),
    jumpFromWater: before.support === "water" && after.support === "none" && after.vy > 5,
    carried: after.support === "parent",
    steer: drives && after.heading !== before.heading,
    crash: drives && wall !== undefined,
    driveOnRamp: drives && isOnRamp,
    leap: drives && before.support === "solid" && !hasFooting(after) && after.vy > 0,
  };
}
