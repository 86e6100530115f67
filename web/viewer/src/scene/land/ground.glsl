// The land, the water over it, and a line along the edge of a bounded world.

varying vec3 at;

#ifdef VERTEX

uniform highp sampler2D heights;
attribute vec4 placement; // The chunk's least corner on its sheet's base, and its skirt's depth.
attribute vec4 traits; // Its column, row and stride, and the sheet's spacing.

void main() {
  vec2 spot = min(traits.xy + position.xz * traits.z, vec2(textureSize(heights, 0) - 1));
  vec2 offsetM = (spot - traits.xy) * traits.w;
  at = placement.xyz + vec3(offsetM.x, texelFetch(heights, ivec2(spot), 0).x, offsetM.y);
  // A skirt is painted as the edge that it hangs from.
  gl_Position = toClip(at - vec3(0.0, position.y * placement.w, 0.0));
}

#else

// Laid from above, the grain would be drawn out into streaks down a cliff.
vec4 grainOn(vec3 normal, vec4 grain) {
  if (normal.y < 0.9) {
    vec3 place = (at + patternAtEyeM) / vec3(16.0, 8.0, 16.0);
    float facesX = smoothstep(-0.2, 0.2, abs(normal.x) - abs(normal.z));
    vec4 wall = mix(texture(noiseTile, place.xy), texture(noiseTile, place.zy), facesX) - 0.5;
    grain = mix(wall * 1.4, grain, smoothstep(0.7, 0.87, normal.y));
  }
  return grain;
}

// Beds and cracks, which show on a mountain's side long after the grain has blurred.
float weathering(vec3 normal, vec4 grain) {
  vec3 place = (at + patternAtEyeM) / vec3(256.0, 64.0, 256.0);
  vec4 beds = texture(noiseTile, vec2(place.x + place.z, place.y + place.x - place.z)) - 0.5;
  float crack = fade(0.0, 0.025, abs(grain.w + beds.y * 0.5)) * smoothstep(-0.1, 0.15, grain.z);
  return beds.x * mix(1.3, 0.5, normal.y * normal.y) + grain.x * 0.5 - crack * 0.25;
}

vec3 withEdgeLine(vec3 colour, float distanceM) {
  vec2 outside = max(edgesM.xy - at.xz, at.xz - edgesM.zw);
  float offM = abs(max(outside.x, outside.y));
  float line = fade(0.02, 0.06 + distanceM * 0.004, offM) * 0.5 + exp(-offM * 1.5) * 0.06;
  return mix(colour, vec3(1.2, 1.05, 0.6), line * fade(15.0, 70.0, distanceM));
}

// Wet ground above the water's edge, and lines of foam that run in below it.
vec3 withShore(vec3 colour, float depth, vec4 grain) {
  float swell = sin(clockS * TAU / 4.0 + depth * 90.0 + grain.y * 7.0);
  float foam = fade(0.004, max(0.016 + 0.008 * swell + grain.x * 0.03, 0.005), depth);
  foam += 0.5 * smoothstep(0.75, 1.0, swell + grain.z) * fade(0.02, 0.09, depth);
  // Far off it is thinner than a pixel, and would be a dashed line.
  foam *= fade(40.0, 220.0, length(at));
  colour *= 1.0 - 0.3 * smoothstep(-0.035, -0.015, depth + grain.w * 0.02);
  return mix(colour, vec3(0.95), 0.65 * min(foam, 1.0) * smoothstep(0.0, 0.003, depth));
}

void main() {
  Land land = landAt(at);
  vec4 grain = grainOn(land.normal, land.grain);
  vec4 grit = pattern(at.xz, 1.0) * land.normal.y;
  vec3 bumps = vec3(grain.y, 0.0, grain.z) * (0.25 + 0.55 * land.rockiness) * land.plainness;
  float detail = grain.x * 0.25 + grit.x * 0.4;
  if (land.rockiness > 0.0) detail += weathering(land.normal, grain) * land.rockiness;
  vec3 colour = land.colour * (1.0 + detail * land.plainness);
  float sunlit = land.sunlit * pastScenery(at, land.normal) * pastThings(at, land.normal);
  colour *= (light(normalize(land.normal + bumps), sunlit) + lamplight(at, land.normal)) * openness(at);
#ifndef ENDLESS
  colour = withEdgeLine(colour, length(at));
#endif

  float depth = (seaLevelM - at.y) / seaDepthM;
  if (depth > -0.05) colour = withShore(colour, depth, grain);
  gl_FragColor = display(throughSea(colour, at));
}

#endif
