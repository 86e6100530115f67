// Lights a surface of a model.

uniform sampler2D colourMap;
uniform sampler2D glowMap;
uniform sampler2D normalMap;
uniform vec3 standIn; // The colour map's mean until it has loaded, and then white.
uniform vec3 glow;
uniform float roughness;
uniform float cutoff;
uniform bool isBlended;
uniform bool isLit;
uniform bool isBumpy;
uniform bool isTinted;
uniform bool isPreview; // It is then translucent, in shades of its tint, and as bright by night as by day.

varying vec3 at;
varying vec3 facing;
varying vec2 spot;
varying vec4 painted;
flat varying float yields; // 1 for a tree or a rock, whose tint is negative.

#ifdef VERTEX

attribute vec4 paint;

void main() {
  vec3 point = position;
  facing = normal;
  pose(point, facing);
  at = placed(point);
  facing = turned(turn, facing);
  spot = uv;
  vec3 tint = vec3((ivec3(motion.w) >> ivec3(16, 8, 0)) & 255) / 255.0;
  tint = pow(tint, vec3(2.2));
  painted = paint * vec4(isTinted ? standIn * tint : standIn, 1.0);
  if (isPreview) painted.rgb = (tint + 0.04) * (0.1 + 1.3 * sqrt(dot(paint.rgb, vec3(0.33))));
  yields = step(motion.w, -0.5);
  gl_Position = toClip(at);
}

#else

// The map's axes are found from how its coordinates change over the screen, so no tangents are kept.
vec3 bumped(vec3 normal) {
  vec3 alongX = cross(dFdy(at), normal), alongY = cross(normal, dFdx(at));
  vec3 across = alongX * dFdx(spot.x) + alongY * dFdy(spot.x);
  vec3 down = alongX * dFdx(spot.y) + alongY * dFdy(spot.y);
  float scale = inversesqrt(max(max(dot(across, across), dot(down, down)), 1e-30));
  vec3 bump = texture(normalMap, spot).xyz * 2.0 - 1.0;
  return normalize((across * bump.x - down * bump.y) * scale + normal * bump.z);
}

vec3 lit(vec3 colour) {
  vec3 face = normalize(gl_FrontFacing ? facing : -facing), ray = normalize(at);
  vec3 normal = isBumpy ? bumped(face) : face;
  float sunlit = sunlitAt(at, face);
  // A little light from the eye keeps a model's colour when the sun is behind it.
  float fill = 0.1 + 0.22 * max(-dot(normal, ray), 0.0);
  float gloss = (1.0 - roughness) * (1.0 - roughness);
  float glint = gloss * pow(max(dot(reflect(ray, normal), sun), 0.0), 4.0 + 80.0 * gloss);
  vec3 falling = light(normal, sunlit) * 0.8 + fill * daylight + lamplight(at, normal);
  return colour * falling + sunlight * sunlit * 0.4 * glint;
}

void main() {
  vec4 colour = painted * texture(colourMap, spot);
#ifndef CASTING
  if (isPreview) colour.rgb = painted.rgb * (0.9 + 0.5 * dot(normalize(facing), sun));
  else if (isLit) colour.rgb = lit(colour.rgb) + glow * texture(glowMap, spot).rgb;
  colour.rgb = display(throughHaze(colour.rgb, at)).rgb;
  if (yields > 0.0 && hidesAvatar(at)) discard;
#endif
  if (colour.a < cutoff) discard;
  gl_FragColor = vec4(colour.rgb, (isBlended ? colour.a : 1.0) * (isPreview ? 0.62 : 1.0));
}

#endif
