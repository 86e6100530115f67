// Lights an object that is drawn as its prefab's look, as shapes/solid.glsl lights an entity's part.

varying vec3 at;
varying vec3 facing;
varying vec4 painted; // The colour, and 1 if it glows.
varying float aboveBaseM;

#ifdef VERTEX

attribute vec4 paint;
attribute vec4 placement; // The base, and the scale.
attribute vec4 turn;

void main() {
  at = placement.xyz + turned(turn, position * placement.w);
  facing = turned(turn, normal);
  painted = paint;
  aboveBaseM = position.y * placement.w;
  gl_Position = toClip(at);
}

#else

void main() {
#ifndef CASTING
  vec3 normal = normalize(facing);
  float open = mix(0.7 + 0.3 * smoothstep(-0.2, 1.1, aboveBaseM), 1.0, max(normal.y, 0.0));
  float fill = 0.16 + 0.09 * normal.x + 0.2 * max(-dot(normal, normalize(at)), 0.0);
  vec3 lit = light(normal, sunlitAt(at, normal)) * 0.88 + fill * daylight * vec3(1.0, 0.9, 0.75);
  lit = lit * open + lamplight(at, normal);
  gl_FragColor = display(throughHaze(painted.rgb * mix(lit, vec3(1.4), painted.a), at));
  if (hidesAvatar(at)) discard;
#else
  gl_FragColor = vec4(0.0);
#endif
}

#endif
