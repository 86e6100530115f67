// Poses and places a model's vertices, from the attributes that batch.ts writes.

#ifdef VERTEX

attribute vec4 placement; // The base, from the batch's own origin, and the scale.
attribute vec4 turn;
attribute vec4 motion; // Its frame, the frame that it fades from, that one's share, and its tint.
attribute vec4 bones;
attribute vec4 weights;
uniform highp sampler2D rig;
uniform int joints; // Zero for a model in which nothing moves.

const int RIG_COLUMNS = 1024;

vec4 rigTexel(int index) {
  return texelFetch(rig, ivec2(index % RIG_COLUMNS, index / RIG_COLUMNS), 0);
}

mat3x4 skinAt(int frame) {
  mat3x4 skin = mat3x4(0.0);
  for (int slot = 0; slot < 4; slot++) {
    if (weights[slot] == 0.0) continue;
    int first = (frame * joints + int(bones[slot])) * 3;
    skin += weights[slot] * mat3x4(rigTexel(first), rigTexel(first + 1), rigTexel(first + 2));
  }
  return skin;
}

void pose(inout vec3 point, inout vec3 facing) {
  if (joints == 0) return;
  mat3x4 skin = skinAt(int(motion.x));
  float onward = fract(motion.x);
  if (onward > 0.0) skin += (skinAt(int(motion.x) + 1) - skin) * onward;
  if (motion.z > 0.0) skin += (skinAt(int(motion.y)) - skin) * motion.z;
  point = vec4(point, 1.0) * skin;
  facing = vec4(facing, 0.0) * skin;
}

vec3 placed(vec3 point) {
  return modelMatrix[3].xyz + placement.xyz + turned(turn, point * placement.w);
}

#endif
