// The strokes that icons are drawn with, as SVG in a square of 32.

export const fill = (colour, path) => `<path d="${path}" fill="${colour}"/>`;
export const line = (colour, width, path) =>
  `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}"/>`;
export const dot = (colour, x, y, radius) =>
  `<circle cx="${x}" cy="${y}" r="${radius}" fill="${colour}"/>`;

export function icon(...shapes) {
  const frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"';
  const corners = 'stroke-linecap="round" stroke-linejoin="round"';
  return `<svg ${frame} ${corners}>\n  ${shapes.join("\n  ")}\n</svg>\n`;
}
