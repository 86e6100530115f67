// Chooses the lights that matter most, for lamps.glsl.
import type { ZoneLight } from "@throng/client";
import { MathUtils, type Vector3 } from "three";
import { colourFrom } from "../shapes/solid.js";

/** lamps.glsl has the same number. */
const MAX_LAMPS = 16;
/** From the eye to the edge of a lamp's range. */
const FARTHEST_M = 120;
/** A lamp dims over this distance before another takes its place, so that none blinks out. */
const FADE_M = 6;
/** An intensity of 1 must show in daylight. */
const BRIGHTNESS = 4;

export function lampUniforms() {
  return {
    lampCount: { value: 0 },
    lampPlaces: { value: new Float32Array(MAX_LAMPS * 4) },
    lampColours: { value: new Float32Array(MAX_LAMPS * 3) },
  };
}

export function lightLamps(
  { lampCount, lampPlaces, lampColours }: ReturnType<typeof lampUniforms>,
  lists: readonly (readonly ZoneLight[])[],
  eyeM: Vector3,
): void {
  const nearest: { light: ZoneLight; gapM: number }[] = [];
  let limitM = FARTHEST_M;
  for (const lights of lists) {
    for (const light of lights) {
      const [x, y, z] = [light.at[0] - eyeM.x, light.at[1] - eyeM.y, light.at[2] - eyeM.z];
      const gapM = Math.sqrt(x * x + y * y + z * z) - light.rangeM;
      if (gapM >= limitM) continue;
      nearest.splice(nearest.filter((each) => each.gapM <= gapM).length, 0, { light, gapM });
      if (nearest.length > MAX_LAMPS) limitM = nearest.pop()?.gapM ?? limitM;
    }
  }
  lampCount.value = nearest.length;
  nearest.forEach(({ light: { at, rangeM, colour, intensity }, gapM }, lamp) => {
    const strength = BRIGHTNESS * intensity * MathUtils.clamp((limitM - gapM) / FADE_M, 0, 1);
    const { r, g, b } = colourFrom(colour);
    lampPlaces.value.set([at[0] - eyeM.x, at[1] - eyeM.y, at[2] - eyeM.z, rangeM], lamp * 4);
    lampColours.value.set([r * strength, g * strength, b * strength], lamp * 3);
  });
}
