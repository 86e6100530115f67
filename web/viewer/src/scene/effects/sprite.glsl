// A square that faces the eye, or a streak between two points. Colours are premultiplied, so that
// one blend serves both light, which adds, and smoke, which covers.

const int GLOW = 0, SMOKE = 1, FIRE = 2, BEAM = 3, SPARK = 4;

varying vec2 spot;
varying float opacity;
flat varying vec4 painted; // The colour, and the kind with the seed as its fraction.

#ifdef VERTEX

uniform float minStreak; // In radians.
attribute vec4 placement; // The middle or the start, and the radius.
attribute vec4 along; // To a streak's other end, and the kind and seed.
attribute vec4 paint;

void main() {
  vec3 at = placement.xyz;
  float radiusM = placement.w;
  spot = position.xy;
  opacity = paint.a;
  if (int(along.w) >= BEAM) {
    at += along.xyz * (0.5 + 0.5 * position.y);
    float drawnM = max(radiusM, minStreak * length(at));
    opacity *= sqrt(radiusM / drawnM);
    at += normalize(cross(along.xyz, placement.xyz) + 1e-6) * position.x * drawnM;
  } else {
    float distanceM = length(at);
    // It fades as it engulfs the eye, and is drawn from its near side so that floors do not cut it.
    opacity *= smoothstep(0.4, 1.6, distanceM / radiusM);
    at += vec3(position.xy * radiusM, 0.0) * mat3(viewMatrix);
    at *= opacity > 0.0 ? max(1.0 - 0.7 * radiusM / distanceM, 0.4) : 0.0;
  }
  vec3 colour = int(along.w) == SMOKE ? paint.rgb * daylight : paint.rgb;
  painted = vec4(display(throughHaze(colour, placement.xyz)).rgb, along.w);
  gl_Position = toClip(at);
}

#else

void main() {
  int kind = int(painted.a);
  float outward = kind == BEAM ? abs(spot.x) : length(spot);
  float inside = max(1.0 - outward, 0.0);
  if (kind != SMOKE && kind != FIRE) {
    float core = smoothstep(0.55, 1.0, inside);
    float cover = kind == GLOW ? inside * inside : inside;
    gl_FragColor = vec4(painted.rgb * cover + core * 0.6, 0.55 * cover) * opacity;
    return;
  }
  vec2 billow = texture(noiseTile, spot * 0.11 + fract(painted.a) * vec2(7.0, 13.0)).xy - 0.5;
  float body = inside + billow.x * min(inside * 4.0, 0.9);
  float cover = smoothstep(0.05, 0.5, body) * opacity;
  if (kind == FIRE) {
    float heat = smoothstep(0.25, 1.0, body) * opacity;
    vec3 flame = mix(painted.rgb * painted.rgb * 0.9, painted.rgb + vec3(0.4, 0.4, 0.3), heat);
    gl_FragColor = vec4(flame, 0.85) * cover;
  } else {
    gl_FragColor = vec4(painted.rgb * (1.0 + 0.2 * spot.y + 0.5 * billow.y), 1.0) * cover;
  }
}

#endif
