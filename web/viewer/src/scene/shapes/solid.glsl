// Lights a solid, with its surface's pattern, worn edges and a darker foot.

varying vec3 at;
varying vec3 facing;
varying vec2 place; // On its face, in metres.
varying vec4 toEdgesM;
varying float aboveGroundM;
flat varying vec4 painted;
flat varying vec3 kind; // The surface, 1 for paving, and the width of a worn edge.

#ifdef VERTEX

void layPattern(vec3 point) {
  vec3 across = abs(normal);
  bool isLevel = across.y > 0.5;
  vec3 shifted = point + grain.xyz;
  vec2 onFace = isLevel ? point.xz : across.x > 0.5 ? point.zy : point.xy;
  vec2 halfM = 0.5 * (isLevel ? extent.xz : across.x > 0.5 ? extent.zy : extent.xy);
  place = isLevel ? shifted.xz : across.x > 0.5 ? shifted.zy : shifted.xy;
  toEdgesM = vec4(halfM - onFace, halfM + onFace);
  if (mould.x == 2.0) {
    place = shifted.xz + shifted.y * vec2(0.6, -0.8);
    toEdgesM = vec4(1e3);
  } else if (mould.x == 1.0) {
    if (across.y < 0.99) place = vec2(uv.x * extent.x * TAU / 2.0, shifted.y);
    // Staves and bark run up a round thing.
    if (int(placement.w) == WOOD) place = place.yx;
    toEdgesM = across.y < 0.99 ? vec4(1e3, 0.5 * extent.y + vec2(-1, 1) * point.y, 1e3) : vec4(1e3);
  }
}

void main() {
  vec3 point = moulded();
  layPattern(point);
  at = placement.xyz + turned(turn, point);
  facing = turned(turn, normalize(normal / extent.xyz));
  aboveGroundM = point.y - extent.w;
  painted = paint;
  kind = vec3(placement.w, grain.w, min(0.12 * min(extent.x, min(extent.y, extent.z)), 0.045));
  gl_Position = toClip(at);
#ifdef IN_HAND
  gl_Position.z = mix(-gl_Position.w, gl_Position.z, 0.01);
#endif
}

#else

vec4 water(vec3 normal, vec3 ray) {
  vec2 waves = pattern(at.xz + clockS * 0.25, 16.0).xy + pattern(at.xz - clockS * 0.125, 8.0).zw;
  normal = normalize(normal * 5.0 + vec3(waves.x, 0.0, waves.y));
  vec3 mirrored = reflect(ray, normal);
  float grazing = pow(1.0 - clamp(-dot(ray, normal), 0.0, 1.0), 4.0);
  float sunlit = pastScenery(at, normal);
  vec3 colour = mix(painted.rgb * light(normal, sunlit) * 0.8, skyColour(mirrored), 0.7 * grazing);
  colour += sunlight * sunlit * pow(max(dot(mirrored, sun), 0.0), 200.0);
  return vec4(colour, mix(painted.a, 0.95, grazing));
}

vec3 lit(int surface, vec3 normal, vec3 ray) {
  vec2 pixelM = max(fwidth(place), 1e-5);
  vec3 colour = surface < GLOW ? patterned(surface, painted.rgb, place, pixelM) : painted.rgb;
  if (surface == LEAVES) {
    normal = normalize(normal + normalize(cross(dFdx(at), dFdy(at))));
    colour *= 0.9 + 0.3 * normal.y;
  } else {
    vec2 edgeM = min(toEdgesM.xy, toEdgesM.zw);
    vec2 worn = clamp((kind.z - edgeM) / pixelM + 0.5, 0.0, 1.0) * min(kind.z / pixelM, 1.0);
    colour += (colour * 0.28 + 0.008) * max(worn.x, worn.y);
  }

  float sunlit = sunlitAt(at, normal);
  float open = mix(0.6 + 0.4 * smoothstep(-0.2, 1.1, aboveGroundM), 1.0, max(normal.y, 0.0));
  if (kind.y > 0.0) open *= openness(at);
  // The sky is brighter on one side, which tells apart two walls that are both in shade.
  float fill = 0.16 + 0.09 * normal.x + (surface > WATER ? 0.2 * max(-dot(normal, ray), 0.0) : 0.0);
  vec3 falling = light(normal, sunlit) * 0.88 + fill * daylight * vec3(1.0, 0.9, 0.75);
  colour *= (falling + lamplight(at, normal)) * open;
  if (surface == METAL || surface > WATER) {
    vec3 mirrored = reflect(ray, normal);
    colour += sunlight * sunlit * 0.2 * pow(max(dot(mirrored, sun), 0.0), 24.0);
    colour += horizon * 0.07 * pow(1.0 - abs(dot(normal, ray)), 3.0);
  }
  return colour;
}

void main() {
  int surface = int(kind.x + 0.5);
  vec3 normal = normalize(facing), ray = normalize(at);
  vec4 shown = painted;
  if (surface == GLOW) {
    float faceOn = abs(dot(normal, ray));
    shown.rgb = painted.rgb * (0.9 + 0.7 * faceOn) + 0.1 * faceOn * faceOn;
  } else if (surface == WATER) {
    shown = water(normal, ray);
  } else {
    shown.rgb = lit(surface, normal, ray);
  }
  gl_FragColor = vec4(display(throughHaze(shown.rgb, at)).rgb, shown.a);
}

#endif
