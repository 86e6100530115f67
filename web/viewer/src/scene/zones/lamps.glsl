// The light of the zones' and the entities' lamps, of which lamps.ts gives the nearest.

const int MAX_LAMPS = 16;

uniform int lampCount;
uniform float lampShare; // It follows the hour.
uniform vec4 lampPlaces[MAX_LAMPS]; // From the eye, and its range.
uniform vec3 lampColours[MAX_LAMPS];

vec3 lamplight(vec3 at, vec3 normal) {
  vec3 sum = vec3(0.0);
  for (int lamp = 0; lamp < lampCount; lamp++) {
    vec3 towards = lampPlaces[lamp].xyz - at;
    float distanceM = max(length(towards), 0.01);
    float left = max(1.0 - distanceM / lampPlaces[lamp].w, 0.0);
    // Some of it wraps round, or the ground far from a low lamp would get none.
    float facing = 0.3 + 0.7 * dot(normal, towards) / distanceM;
    // Whatever carries a lamp has it inside, and faces away from it all round.
    sum += lampColours[lamp] * left * left * max(facing, 0.3 * fade(0.6, 1.8, distanceM));
  }
  return sum * lampShare;
}
