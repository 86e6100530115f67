// How the light follows the hour.
import { expect, test } from "vitest";
import { SUN } from "../src/scene/land/map.js";
import { daylightUniforms, setHour } from "../src/scene/sky/daylight.js";

test("with no hour, the sun is where the shadows say and lamps are at their brightest", () => {
  const { orb, night, lampShare } = lightAt(undefined);

  expect([orb.value, night.value, lampShare.value]).toEqual([SUN, 0, 1]);
});

test("the sun rises in the east and sets in the west, warmly, and night is dim but not black", () => {
  const [dawn, noon, dusk, midnight] = [6, 12, 18, 24].map(lightAt);

  expect([dawn, dusk].map(({ sunInSky }) => Math.round(sunInSky.value.x))).toEqual([1, -1]);
  expect(dusk.horizon.value.x).toBeGreaterThan(dusk.horizon.value.z);
  const share = midnight.skylight.value.length() / noon.skylight.value.length();
  expect(share).toBeGreaterThan(0.1);
  expect(share).toBeLessThan(0.3);
});

test("the light never jumps, even as the moon takes over or the clock comes round", () => {
  for (let hour = -1; hour < 25; hour += 0.01) {
    const [now, next] = [hour, hour + 0.01].map(lightAt);
    const shine = ({ orb, orbLight }: typeof now) => orb.value.clone().multiply(orbLight.value);
    expect(now.sunlight.value.distanceTo(next.sunlight.value)).toBeLessThan(0.05);
    expect(shine(now).distanceTo(shine(next))).toBeLessThan(0.05);
  }
});

function lightAt(hour: number | undefined) {
  const uniforms = daylightUniforms();
  setHour(uniforms, hour);
  return uniforms;
}
