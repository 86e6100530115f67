// The light at each hour, for shading.glsl. Shadows are baked for one direction, so the light that
// casts them never turns: it fades as the sun gets low, and comes back as the moon's.
import { MathUtils, Vector3 } from "three";
import { SUN } from "../land/map.js";

type Rgb = readonly [number, number, number];

/** Linear colours, which shading.glsl describes. */
const DAY = {
  sunlight: [1.42, 1.22, 0.92],
  lowSunlight: [0, 0, 0],
  skylight: [0.34, 0.44, 0.62],
  bouncedLight: [0.26, 0.27, 0.18],
  daylight: [1, 1, 1],
  zenith: [0.07, 0.25, 0.72],
  horizon: [0.62, 0.77, 0.92],
  sunGlow: [1.05, 0.93, 0.76],
  orbLight: [1.42, 1.22, 0.92],
  cloudLight: [1.25, 1.2, 1.1],
  cloudShade: [0.62, 0.69, 0.82],
} satisfies Record<string, Rgb>;
type Palette = Record<keyof typeof DAY, Rgb>;

const GOLDEN: Palette = {
  sunlight: [1.05, 0.68, 0.34],
  lowSunlight: [0.75, 0.4, 0.13],
  skylight: [0.32, 0.34, 0.46],
  bouncedLight: [0.24, 0.19, 0.12],
  daylight: [0.8, 0.66, 0.55],
  zenith: [0.07, 0.19, 0.52],
  horizon: [0.76, 0.62, 0.52],
  sunGlow: [1.4, 0.8, 0.34],
  orbLight: [1.5, 0.95, 0.42],
  cloudLight: [1.35, 0.98, 0.66],
  cloudShade: [0.5, 0.45, 0.55],
};
const SUNSET: Palette = {
  sunlight: [0.4, 0.19, 0.11],
  lowSunlight: [0.95, 0.34, 0.1],
  skylight: [0.29, 0.23, 0.34],
  bouncedLight: [0.16, 0.1, 0.09],
  daylight: [0.5, 0.35, 0.34],
  zenith: [0.05, 0.085, 0.28],
  horizon: [0.56, 0.29, 0.28],
  sunGlow: [1.5, 0.44, 0.1],
  orbLight: [1.5, 0.5, 0.12],
  cloudLight: [1.2, 0.46, 0.27],
  cloudShade: [0.27, 0.18, 0.3],
};
const TWILIGHT: Palette = {
  sunlight: [0.08, 0.09, 0.16],
  lowSunlight: [0.2, 0.07, 0.05],
  skylight: [0.13, 0.135, 0.27],
  bouncedLight: [0.06, 0.055, 0.085],
  daylight: [0.19, 0.18, 0.3],
  zenith: [0.014, 0.025, 0.1],
  horizon: [0.11, 0.085, 0.19],
  sunGlow: [0.55, 0.16, 0.1],
  orbLight: [0, 0, 0],
  cloudLight: [0.25, 0.12, 0.17],
  cloudShade: [0.055, 0.05, 0.115],
};
const NIGHT: Palette = {
  sunlight: [0.13, 0.18, 0.3],
  lowSunlight: [0, 0, 0],
  skylight: [0.05, 0.075, 0.15],
  bouncedLight: [0.025, 0.034, 0.06],
  daylight: [0.09, 0.125, 0.22],
  zenith: [0.001, 0.004, 0.032],
  horizon: [0.012, 0.028, 0.095],
  sunGlow: [0.012, 0.028, 0.095],
  orbLight: [0.3, 0.36, 0.5],
  cloudLight: [0.05, 0.068, 0.12],
  cloudShade: [0.011, 0.018, 0.042],
};
/** The sun has set and the moon is not yet out. */
const TWILIGHT_H = 0.6;
/** By the hours since sunset, or until sunrise. */
const PALETTES: [darkH: number, Palette][] = [
  [-2.6, DAY],
  [-1, GOLDEN],
  [-0.1, SUNSET],
  [TWILIGHT_H, TWILIGHT],
  [1.5, NIGHT],
];
/** The sun's path leans to the north, so that in mid-afternoon it agrees with the shadows. */
const NOON_ELEVATION = 0.8;
/** Shares of the brightness that lamps need to show in the fixed light. */
const LAMPS = { day: 0.15, night: 0.8 };
const NAMES = Object.keys(DAY) as (keyof Palette)[];

export function daylightUniforms() {
  const colours = Object.fromEntries(NAMES.map((name) => [name, { value: new Vector3() }]));
  const uniforms = {
    ...(colours as Record<keyof Palette, { value: Vector3 }>),
    sunInSky: { value: new Vector3() },
    orb: { value: new Vector3() },
    night: { value: 0 },
    lampShare: { value: 1 },
  };
  setHour(uniforms, undefined);
  return uniforms;
}

type Uniforms = Record<keyof Palette | "sunInSky" | "orb", { value: Vector3 }> &
  Record<"night" | "lampShare", { value: number }>;

const mixed = new Vector3();

export function setHour(uniforms: Uniforms, hour: number | undefined): void {
  const sinceNoonH = hour === undefined ? 0 : MathUtils.euclideanModulo(hour, 24) - 12;
  const darkH = Math.abs(sinceNoonH) - 6;
  for (const name of NAMES) uniforms[name].value.fromArray(DAY[name]);
  for (let at = 1; at < PALETTES.length; at++) {
    const [[fromH], [toH, palette]] = [PALETTES[at - 1], PALETTES[at]];
    const share = MathUtils.clamp((darkH - fromH) / (toH - fromH), 0, 1);
    for (const name of NAMES) uniforms[name].value.lerp(mixed.fromArray(palette[name]), share);
  }

  const turn = (sinceNoonH * Math.PI) / 12;
  const [up, north] = [Math.sin(NOON_ELEVATION), Math.cos(NOON_ELEVATION)];
  const sunInSky = uniforms.sunInSky.value;
  if (hour === undefined) sunInSky.copy(SUN);
  else sunInSky.set(-Math.sin(turn), Math.cos(turn) * up, -Math.cos(turn) * north);
  uniforms.orb.value.copy(darkH < TWILIGHT_H ? sunInSky : SUN);
  uniforms.night.value = MathUtils.smoothstep(darkH, 0.2, 1.4);
  const dimness = MathUtils.smoothstep(darkH, -1.5, 0.5);
  uniforms.lampShare.value =
    hour === undefined ? 1 : MathUtils.lerp(LAMPS.day, LAMPS.night, dimness);
}
