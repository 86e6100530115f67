// Colours that tell things apart, and ramps that show amounts.

const SERIES = [
  "#5aa9f0",
  "#f59e4c",
  "#5fcf8b",
  "#e87bc1",
  "#f2d45c",
  "#9d8cf5",
  "#4fd1d9",
  "#f0706a",
  "#b4d455",
  "#c79a78",
  "#3f72c4",
  "#f7b9b0",
  "#2f9c7a",
  "#b45fd6",
  "#b8d8f5",
  "#b5862b",
  "#8695a6",
];

export type Rgb = readonly [number, number, number];

export function seriesColour(index: number): string {
  return SERIES[index % SERIES.length];
}

/** The colour a share of the way along evenly spaced stops. */
export function along(stops: readonly Rgb[], share: number): Rgb {
  const place = Math.min(Math.max(share, 0), 1) * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  const [from, to] = [stops[index], stops[index + 1]];
  const mix = (part: number) => Math.round(from[part] + (to[part] - from[part]) * (place - index));
  return [mix(0), mix(1), mix(2)];
}

export function css(colour: Rgb): string {
  return `rgb(${colour.join(" ")})`;
}
