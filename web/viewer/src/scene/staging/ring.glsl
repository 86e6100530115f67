// One piece of a ring: a bright band on the ground, under a veil that fades upwards.

varying vec3 shown;
varying vec3 spot; // Up the veil, across the band, and 1 on the band.

#ifdef VERTEX

attribute vec4 placement; // The start, and its angle round the ring.
attribute vec4 along; // To the end, and the angle that it spans.
attribute vec4 paint;

void main() {
  vec3 at = placement.xyz + along.xyz * position.x;
  float distanceM = length(at), angle = placement.w + along.w * position.x;
  at.xz += vec2(sin(angle), cos(angle)) * position.z * max(0.1, 0.004 * distanceM);
  at.y += 0.03 + position.y * max(0.6, 0.012 * distanceM);
  spot = vec3(position.yz, step(0.5, normal.y));
  shown = display(throughAir(paint.rgb, at)).rgb;
  // Sliding it towards the eye lifts it clear of bumps without moving it on the screen.
  gl_Position = toClip(at * max(0.985 - 0.15 / distanceM, 0.5));
}

#else

void main() {
  float veil = 0.4 * (1.0 - spot.x) * (1.0 - spot.x);
  gl_FragColor = vec4(shown, mix(veil, 0.9 * fade(0.5, 1.0, abs(spot.y)), spot.z));
}

#endif
