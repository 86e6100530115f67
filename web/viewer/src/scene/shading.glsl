// What every shader shares: light, shade, haze and the sea.
// Positions are in metres from the eye, and colours are linear until `display`.

uniform vec3 sun; // Towards the light that casts shadows, which is the moon's at night.
uniform vec3 sunlight; // From here to `night`, all follow the hour, in sky/daylight.ts.
uniform vec3 sunInSky; // Towards where the sun is seen, or has set.
uniform vec3 lowSunlight; // From there, at dawn and dusk. It casts no shadow.
uniform vec3 skylight;
uniform vec3 bouncedLight;
uniform vec3 daylight; // Tints what has no light of its own worked out. White by day.
uniform vec3 zenith;
uniform vec3 horizon;
uniform vec3 sunGlow; // The haze about the sun.
uniform vec3 orb; // Towards the sun or the moon, whichever is out.
uniform vec3 orbLight;
uniform vec3 cloudLight;
uniform vec3 cloudShade;
uniform float night; // From 0 to 1.
uniform sampler2D noiseTile;
uniform sampler2D landMap; // The normal's x and z, sunlight, and how far a place stands out.
uniform vec2 landMapAtEye;
uniform vec2 landMapPerM;
#ifdef ENDLESS
uniform sampler2D blendMap; // It lies where landMap does. All are baked by land/endless/maps.ts.
uniform sampler2D farMap;
uniform sampler2D farBlendMap;
uniform vec2 farMapAtEye;
uniform vec2 farMapPerM;
uniform float reachM; // Where the fog is whole.
#endif
uniform highp sampler2DShadow closeShadows; // These are drawn by shadows.ts.
uniform highp sampler2DShadow wideShadows;
uniform mat4 toCloseShadows;
uniform mat4 toWideShadows;
uniform vec4 shadowTexels; // Of each map in metres, or zero with no casters; then as shares of it.
uniform float figureShadowsM; // Beyond this an entity has only a blob.
uniform highp sampler2DShadow sceneryHeights; // These two are baked by scenery/shadows.ts.
uniform sampler2D sceneryContacts;
uniform vec3 sceneryMapAtEyeM; // From the map's middle.
uniform float sceneryMapPerM; // Zero without scenery.
uniform float sceneryTexelM;
uniform vec3 focusAtM; // What the camera follows.
uniform vec3 patternAtEyeM;
uniform vec4 edgesM; // The world's least x and z, then its greatest.
uniform float seaLevelM;
uniform float seaDepthM;
uniform float summitM; // Above the sea.
uniform float hazeM;
uniform float clockS;

const float TAU = 6.2831853;
const vec3 DEEP_WATER = vec3(0.008, 0.15, 0.3);
const vec3 MURK = vec3(0.05, 0.2, 0.26); // Seen from under the sea.
const float MURK_M = 14.0;

#ifdef VERTEX
vec4 toClip(vec3 at) {
  return projectionMatrix * viewMatrix * vec4(at, 1.0);
}

vec3 turned(vec4 quaternion, vec3 point) {
  return point + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, point) + quaternion.w * point);
}
#endif

// From 1 at `start` down to 0 at `end`.
float fade(float start, float end, float value) {
  return 1.0 - smoothstep(start, end, value);
}

// Rolls off the highlights, then encodes for the screen.
vec4 display(vec3 colour) {
  // At night, what no lamp lights loses its colour.
  float dimness = night * fade(0.02, 0.2, max(colour.r, max(colour.g, colour.b)));
  colour = mix(colour, dot(colour, vec3(0.3, 0.5, 0.2)) * vec3(0.62, 0.95, 1.7), 0.35 * dimness);
  vec3 over = max(colour - 0.7, 0.0);
  return vec4(pow(max(colour - over + over / (1.0 + over / 0.3), 0.0), vec3(1.0 / 2.2)), 1.0);
}

vec3 light(vec3 normal, float sunlit) {
  vec3 ambient = mix(bouncedLight, skylight, 0.5 + 0.5 * normal.y);
  ambient += lowSunlight * max(0.25 + 0.75 * dot(normal, sunInSky), 0.0);
  return ambient + sunlight * sunlit * max(dot(normal, sun), 0.0);
}

// Where the sun's ray through a point crosses the scenery's map, and the point's depth there.
vec3 inSceneryMap(vec3 fromMiddle) {
  vec2 crossing = fromMiddle.xz - sun.xz / sun.y * fromMiddle.y;
  return 0.5 + vec3(crossing, -fromMiddle.y) * sceneryMapPerM;
}

// The share of the sun that scenery leaves to a point.
float pastScenery(vec3 at, vec3 normal) {
  if (sceneryMapPerM == 0.0) return 1.0;
  vec3 spot = inSceneryMap(at + sceneryMapAtEyeM + (normal * 1.5 + sun) * sceneryTexelM);
  vec3 blur = vec3(0.6, 0.25, 0.0) * sceneryTexelM * sceneryMapPerM;
  vec3 across = vec3(-blur.y, blur.x, 0.0);
  float lit = texture(sceneryHeights, spot + blur);
  lit += texture(sceneryHeights, spot - blur);
  lit += texture(sceneryHeights, spot + across);
  lit += texture(sceneryHeights, spot - across);
  vec2 offMiddle = abs(spot.xy - 0.5);
  return mix(lit / 4.0, 1.0, smoothstep(0.45, 0.5, max(offMiddle.x, offMiddle.y)));
}

float pastCasters(highp sampler2DShadow map, vec3 spot, float texel) {
  vec3 blur = vec3(0.7, 0.3, 0.0) * texel, across = vec3(-blur.y, blur.x, 0.0);
  float lit = texture(map, spot + blur) + texture(map, spot - blur);
  return (lit + texture(map, spot + across) + texture(map, spot - across)) / 4.0;
}

float shareWithin(vec3 spot) {
  vec3 offMiddle = abs(spot - 0.5);
  return fade(0.4, 0.5, max(offMiddle.x, max(offMiddle.y, offMiddle.z)));
}

// The share of the sun that trees, models and entities leave to a point.
float pastThings(vec3 at, vec3 normal) {
#if defined(CASTING) || SHADOW_MAPS == 0
  return 1.0;
#else
  if (shadowTexels.x == 0.0) return 1.0;
  vec3 clear = normal * 1.5 + sun;
  vec3 spot = (toCloseShadows * vec4(at + clear * shadowTexels.x, 1.0)).xyz;
  float closeness = shareWithin(spot), lit = 1.0;
#if SHADOW_MAPS > 1
  vec3 wide = (toWideShadows * vec4(at + clear * shadowTexels.y, 1.0)).xyz;
  float share = closeness < 1.0 ? shareWithin(wide) : 0.0;
  if (share > 0.0) lit = mix(1.0, pastCasters(wideShadows, wide, shadowTexels.w), share);
#endif
  if (closeness > 0.0) lit = mix(lit, pastCasters(closeShadows, spot, shadowTexels.z), closeness);
  return lit;
#endif
}

#ifdef ENDLESS
// The near map gives way to the far one beside a missing tile, and before its own edge can show.
float nearMapShare(vec3 at, vec4 blend) {
  vec2 offMiddle = abs(landMapAtEye + at.xz * landMapPerM - 0.5);
  float share = fade(0.28, 0.39, length(at.xz * landMapPerM));
  share *= fade(0.46, 0.5, max(offMiddle.x, offMiddle.y));
  return share * min(dot(blend, vec4(1.02)), 1.0);
}
#endif

float pastHills(vec3 at) {
  vec2 spot = landMapAtEye + at.xz * landMapPerM;
  float lit = textureLod(landMap, spot, 0.0).z;
#ifdef ENDLESS
  float nearness = nearMapShare(at, textureLod(blendMap, spot, 0.0));
  if (nearness == 1.0) return lit;
  lit = mix(textureLod(farMap, farMapAtEye + at.xz * farMapPerM, 0.0).z, lit, nearness);
#endif
  return lit;
}

// The share of the sun that everything leaves.
float sunlitAt(vec3 at, vec3 normal) {
  if (dot(normal, sun) <= 0.0) return 0.0;
  float lit = pastHills(at) * pastScenery(at, normal);
#ifdef VERTEX
  // What is lit as a whole asks from its middle, and must not find its own shadow there.
  at += sun * 1.2;
#endif
  return lit * pastThings(at, normal);
}

// The share of the light that reaches the ground, which is less at the foot of a wall.
float openness(vec3 at) {
  vec2 spot = (at.xz + sceneryMapAtEyeM.xz) * sceneryMapPerM;
  if (sceneryMapPerM == 0.0 || max(abs(spot.x), abs(spot.y)) > 0.5) return 1.0;
  return 1.0 - 0.8 * min(texture(sceneryContacts, spot + 0.5).x, 0.7);
}

vec3 hazeColour(vec3 ray) {
  float sunward = max(dot(ray, sunInSky), 0.0);
  return mix(horizon, sunGlow, sunward * sunward * sunward * 0.8);
}

vec3 skyColour(vec3 ray) {
  return mix(zenith, hazeColour(ray), exp(-4.5 * max(ray.y, 0.0)));
}

vec3 throughAir(vec3 colour, vec3 at) {
  float distanceM = length(at);
  vec3 ray = at / distanceM;
  colour = mix(hazeColour(ray), colour, exp(-distanceM / hazeM));
#ifdef ENDLESS
  float fog = smoothstep(0.6, 1.0, length(at.xz) / reachM);
  if (fog > 0.0) colour = mix(colour, skyColour(ray), fog);
#endif
  return colour;
}

// About zero, within about ±0.5. `sizeM` must divide 4096.
vec4 pattern(vec2 at, float sizeM) {
  return texture(noiseTile, (at + patternAtEyeM.xz) / sizeM) - 0.5;
}

// Where a ray that points down meets the sea.
vec3 onSea(vec3 ray) {
  return ray * seaLevelM / min(ray.y, -1e-5);
}

vec3 seaColour(vec3 ray, vec3 water) {
  vec2 at = onSea(ray).xz;
  vec2 waves = pattern(at + clockS * 0.5, 16.0).xy + 0.4 * pattern(at - clockS, 128.0).zw;
  vec3 normal = normalize(vec3(waves.x, 6.0, waves.y));
  vec3 mirrored = reflect(ray, normal);
  float grazing = pow(1.0 - clamp(-dot(ray, normal), 0.0, 1.0), 5.0);
  float glint = pow(max(dot(mirrored, orb), 0.0), 160.0);
  return mix(water * daylight, skyColour(mirrored), 0.03 + 0.4 * grazing) + orbLight * glint * 0.7;
}

// Puts the sea, and then the air, between a point and the eye.
vec3 throughSea(vec3 colour, vec3 at) {
  float distanceM = length(at), depth = (seaLevelM - at.y) / seaDepthM;
#ifdef ENDLESS
  if (seaLevelM > 0.0) {
    float wetM = distanceM * min(seaLevelM / max(at.y, 1e-5), 1.0);
    return mix(MURK * daylight, colour, exp(-wetM / MURK_M));
  }
#endif
  // Ripples need their neighbours' pixels to choose a mipmap, so the branch opens above the water.
  if (depth > -0.1) {
    vec3 ray = at / distanceM;
    vec3 shallows = mix(colour, vec3(0.04, 0.42, 0.45), smoothstep(-0.15, 0.35, depth));
    vec3 sea = seaColour(ray, mix(shallows, DEEP_WATER, smoothstep(0.15, 0.95, depth)));
    colour = mix(colour, sea, smoothstep(0.0, 0.01, depth));
    if (depth > 0.0) at = onSea(ray);
  }
  return throughAir(colour, at);
}

// In a bounded world only the coast is ever under the sea.
vec3 throughHaze(vec3 colour, vec3 at) {
#ifdef ENDLESS
  return throughSea(colour, at);
#else
  return throughAir(colour, at);
#endif
}

#ifndef VERTEX
// Whether a pixel of an object is left out, so that the avatar shows through what stands before it.
bool hidesAvatar(vec3 at) {
  float boomM = length(focusAtM), alongM = dot(at, focusAtM) / max(boomM, 1e-3);
  float asideM = length(at - focusAtM * alongM / max(boomM, 1e-3)) * boomM / max(alongM, 1e-3);
  float clearness = fade(1.4, 2.6, asideM) * fade(-1.6, -0.8, alongM - boomM) * step(1.0, boomM);
  return clearness > fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
}
#endif
