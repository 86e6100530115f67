// A soft blob that darkens the floor under an entity, drawn out away from the sun.

varying vec2 spot;
varying float strength;

#ifdef VERTEX

attribute vec4 placement; // The floor under the base, and how far the base is above it.
attribute vec4 traits; // The floor's slope along x and z.
attribute vec4 bulk; // Half the width, the height, half the depth, and the yaw.

void main() {
  float sunlit = sunlitAt(placement.xyz + vec3(0.0, 0.5 * bulk.y, 0.0), sun);
  sunlit *= smoothstep(0.8, 1.0, length(placement.xyz) / max(figureShadowsM, 1e-3));
  vec2 away = -normalize(sun.xz);
  vec2 offset = position.xy * vec2(1.0, -1.0) * (bulk.xz * 1.5 + 0.08);
  offset = mat2(cos(bulk.w), -sin(bulk.w), sin(bulk.w), cos(bulk.w)) * offset;
  offset += away * min(bulk.y, 3.0) * sunlit * (0.22 + 0.3 * dot(normalize(offset), away) * 1.41);
  vec3 at = placement.xyz + vec3(offset.x, dot(offset, traits.xy), offset.y);
  spot = position.xy;
  // Seen edge on, it would be a hard line along the brow of a hill.
  float faceOn = smoothstep(0.02, 0.1, dot(vec3(traits.x, -1.0, traits.y), normalize(at)));
  strength = faceOn * exp(-length(at) / 200.0) / (1.0 + max(placement.w, 0.0));
  strength *= 0.6 + 0.4 * sunlit;
  // Sliding it towards the eye lifts it clear of bumps without moving it on the screen.
  gl_Position = toClip(at * max(0.985 - 0.2 / length(at), 0.5));
}

#else

void main() {
  float shade = strength * fade(0.3, 1.0, length(spot));
  gl_FragColor = vec4(mix(vec3(1.0), vec3(0.5, 0.56, 0.68), shade), 1.0);
}

#endif
