// A tuft in the colour of the land it grows from, swaying in the wind.

varying vec4 shown;

#ifdef VERTEX

uniform float radiusM;
attribute vec2 bloomCorner; // Zero on a blade.
attribute vec4 placement; // The root, and a share of a turn.
attribute vec4 traits; // From 0 to 1: size, shade, the chance of a flower, and its colour.

const vec3 PETALS[] = vec3[](vec3(0.85), vec3(0.9, 0.6, 0.04), vec3(0.5, 0.25, 0.8));

void main() {
  vec3 root = (modelMatrix * vec4(placement.xyz, 1.0)).xyz;
  Land land = landAt(root);
  vec4 patches = pattern(root.xz, 32.0);
  float nearness = fade(radiusM * 0.55, radiusM, distance(root, focusAtM));
  float heightM = (0.16 + 0.16 * traits.x) * (1.0 + patches.x * 1.6);
  heightM *= nearness * smoothstep(0.5, 0.9, land.grassiness) * smoothstep(0.1, 0.5, root.y - seaLevelM);

  float turn = placement.w * TAU;
  vec3 shape = position;
  shape.xz = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * shape.xz;
  shape.xz += position.y * 0.14 * sin(clockS * TAU / 2.0 + patches.y * 14.0);
  vec3 colour = land.colour * mix(0.7, 1.35 + 0.6 * traits.y, position.y);

  if (bloomCorner != vec2(0.0) && traits.z < 0.05 + patches.z * 0.7) {
    shape += vec3(bloomCorner * 0.16, 0.0) * mat3(viewMatrix);
    colour = PETALS[int(traits.w * 2.5)];
  }
  vec3 at = root + shape * heightM;
  float sunlit = land.sunlit * pastScenery(root, land.normal) * pastThings(root, land.normal);
  colour *= (light(land.normal, sunlit) + lamplight(root, land.normal)) * openness(root);
  shown = display(throughHaze(colour, at));
  gl_Position = toClip(at);
}

#else

void main() {
  gl_FragColor = shown;
}

#endif
