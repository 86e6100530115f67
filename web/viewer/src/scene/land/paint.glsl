// The colour and lie of the land at a place, for the ground and the grass that grows from it.

struct Land {
  vec3 normal;
  float sunlit;
  vec3 colour;
  float grassiness;
  float rockiness;
  float plainness; // The share that has no image, and so needs a pattern.
  vec4 grain;
};

vec3 normalIn(vec4 map) {
  vec2 tilt = (map.xy * 255.0 - 128.0) / 127.0;
  return vec3(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.0)), tilt.y);
}

// Makes the colour of grass lush in places and dry in others.
vec3 thirst(float dryness) {
  vec3 tint = mix(vec3(0.3, 0.54, 0.89), vec3(1.0), smoothstep(-0.2, 0.45, dryness));
  return mix(tint, vec3(2.2, 1.21, 1.78), smoothstep(0.35, 0.95, dryness));
}

#ifdef ENDLESS

// These are set by endless/palette.ts, one for each of the blend's channels.
uniform mat4 layerColours;
uniform vec4 layerGrassiness;
uniform vec4 layerRockiness;
uniform vec4 layerPlainness;
uniform vec4 layerPlacing[4]; // The eye's place in the image, and repeats for each metre.
uniform sampler2D layerImages[4];

#ifndef VERTEX
// A second, larger copy shows in patches, which hides that the image repeats.
vec3 imageOn(sampler2D image, vec4 placing, vec3 at, vec3 normal, float patchy) {
  vec3 spot = placing.xyz + at * placing.w;
#ifdef HURRIED
  return texture(image, spot.xz).rgb;
#else
  vec3 colour = mix(texture(image, spot.xz).rgb, texture(image, spot.zx * 0.375).rgb, patchy);
  // Mipmaps are ill chosen along a branch's edge, but there the walls weigh nothing.
  if (normal.y > 0.8) return colour;
  float facesX = smoothstep(-0.1, 0.1, abs(normal.x) - abs(normal.z));
  vec3 wall = mix(texture(image, spot.xy).rgb, texture(image, spot.zy).rgb, facesX);
  return mix(wall, colour, smoothstep(0.62, 0.78, normal.y));
#endif
}
#endif

Land landAt(vec3 at) {
  vec2 spot = landMapAtEye + at.xz * landMapPerM;
  vec4 map = texture(landMap, spot);
  vec4 blend = texture(blendMap, spot);
  float nearness = nearMapShare(at, blend);
  vec2 farSpot = farMapAtEye + at.xz * farMapPerM;
  if (nearness < 1.0) {
    map = mix(texture(farMap, farSpot), map, nearness);
    blend /= max(dot(blend, vec4(1.0)), 1e-3);
    blend = mix(texture(farBlendMap, farSpot), blend, nearness);
  }
  vec3 normal = normalIn(map);
  float exposure = map.w - 0.5;
  vec4 broad = pattern(at.xz, 512.0);
  vec4 close = pattern(at.xz, 64.0);
  vec4 grain = pattern(at.xz, 8.0);

  // Where two textures meet they break into each other, and rock takes what is steep.
  blend *= max(1.0 + close * 1.2 + grain.wzyx * 1.3 + broad.zwxy * 0.5, 0.1);
  blend *= 1.0 + layerRockiness * (smoothstep(0.1, 0.35, 1.0 - normal.y) - 0.25);
  blend *= blend * blend;
  blend /= max(dot(blend, vec4(1.0)), 1e-9);

  mat4 colours = layerColours;
#ifndef VERTEX
  float patchy = smoothstep(-0.08, 0.12, close.w) * 0.7;
  vec4 hasImage = 1.0 - layerPlainness;
#ifdef HURRIED
  hasImage *= step(0.03, blend) * step(length(at), 60.0);
#endif
#define IMAGE(N) if (hasImage[N] > 0.0) \
    colours[N].rgb = imageOn(layerImages[N], layerPlacing[N], at, normal, patchy);
  IMAGE(0) IMAGE(1) IMAGE(2) IMAGE(3)
#endif
  float grassiness = dot(blend, layerGrassiness);
  float plainness = dot(blend, layerPlainness);
  float dryness = 0.3 + (broad.x * 0.8 + close.x * 0.5 + exposure * 0.6) * mix(0.5, 1.0, plainness);
  vec3 colour = (colours * (blend * layerGrassiness)).rgb * thirst(dryness);
  colour += (colours * (blend - blend * layerGrassiness)).rgb * (1.0 + broad.y * 0.3 + close.z * 0.2);
  // Bright ground is held back, or the sun would leave no shape in snow.
  colour /= 1.0 + 0.5 * colour.g * colour.g;
  return Land(normal, map.z, colour, grassiness, dot(blend, layerRockiness), plainness, grain);
}

#else

const vec3 SAND = vec3(0.55, 0.46, 0.28);
const vec3 GRASS = vec3(0.15, 0.28, 0.045);
const vec3 DARK_ROCK = vec3(0.1, 0.1, 0.105);
const vec3 PALE_ROCK = vec3(0.24, 0.21, 0.17);
const vec3 SNOW = vec3(0.6, 0.65, 0.72);

Land landAt(vec3 at) {
  vec4 map = texture(landMap, landMapAtEye + at.xz * landMapPerM);
  vec3 normal = normalIn(map);
  float exposure = map.w - 0.5;
  vec4 broad = pattern(at.xz, 512.0);
  vec4 close = pattern(at.xz, 64.0);
  vec4 grain = pattern(at.xz, 8.0);
  float heightM = at.y - seaLevelM;
  float ragged = broad.y * 0.6 + close.y * 0.5 + grain.w * 0.4;

  // Only a real mountain has a tree line and snow: the top of a knoll stays green.
  float altitude = heightM / max(summitM, 1.0);
  float alpine = (altitude + ragged * 0.16 - exposure * 0.2) * smoothstep(35.0, 95.0, summitM);
  float dryness = 0.22 + broad.x * 0.9 + close.x * 0.6 + exposure * 0.7 + altitude * 0.25;

  float steepness = 1.0 - normal.y + ragged * 0.14;
  float rock = max(smoothstep(0.225, 0.245, steepness), smoothstep(0.49, 0.53, alpine));
  float snow = smoothstep(0.69, 0.71, alpine) * fade(0.4, 0.55, steepness);
  float sand = fade(0.3, 0.42, heightM / seaDepthM + ragged * 0.25);
  vec3 stone = mix(DARK_ROCK, PALE_ROCK, 0.5 + close.z * normal.y + exposure);
  vec3 colour = mix(mix(mix(GRASS * thirst(dryness), SAND, sand), stone, rock), SNOW, snow);
  return Land(normal, map.z, colour, (1.0 - rock) * (1.0 - sand), rock * (1.0 - snow), 1.0, grain);
}

#endif
