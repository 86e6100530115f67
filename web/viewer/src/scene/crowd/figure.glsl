// Bends a model into its posture, and paints it from its entity's looks.

varying vec4 shown;

#ifdef VERTEX

attribute vec4 rig; // Paint, bone, side and the hair styles that have it, as in models.ts.
attribute vec4 placement; // The feet, and the looks as in crowd.ts.
attribute vec4 turn;
attribute vec4 legs; // These three are as in posture.ts.
attribute vec4 arms;
attribute vec4 trunk;
attribute vec4 tint; // A uniform's colour, and 1 if it wears one.
attribute vec4 dress; // These two are as in dress.ts.
attribute vec4 style; // Its z is the scale.

const int THIGH = 1, SHIN = 2, UPPER_ARM = 3, FOREARM = 4;
const float HIP_M = 0.86, KNEE_M = 0.48, SHOULDER_M = 1.33, ELBOW_M = 1.1;

vec3 unpacked(float rgb) {
  return pow(vec3((ivec3(rgb) >> ivec3(16, 8, 0)) & 255) / 255.0, vec3(2.2));
}

vec3 paint() {
  float variety = fract(placement.w);
  vec3 hue = 0.5 + 0.5 * cos(TAU * (floor(placement.w) / 360.0 - vec3(0, 1, 2) / 3.0));
  // Greens are kept dark, so that they stand out from the grass.
  vec3 shirt = mix(vec3(0.025), vec3(0.85, 0.5, 0.8), hue * hue);
  vec3 trousers = mix(vec3(0.03, 0.05, 0.11), vec3(0.16, 0.12, 0.09), fract(variety * 7.0));
  vec3 skin = mix(vec3(0.8, 0.5, 0.34), vec3(0.19, 0.085, 0.04), variety);
  float fairness = pow(fract(variety * 23.0), 3.0);
  vec3 hair = mix(vec3(0.02, 0.014, 0.012), vec3(0.5, 0.24, 0.05), fairness);
  trousers = mix(trousers, tint.rgb * 0.12 + 0.035, tint.a);
  if (style.y > 0.0) {
    skin = unpacked(dress.x);
    hair = unpacked(dress.y);
    shirt = unpacked(dress.z);
    trousers = unpacked(dress.w);
  }
  shirt = mix(shirt, tint.rgb, tint.a);
  vec3 pack = mix(vec3(0.3, 0.17, 0.07), shirt, 0.08 + 0.5 * tint.a);
  return vec3[](shirt, trousers, skin, hair, vec3(0.03, 0.024, 0.022), pack)[int(rig.x)];
}

// A positive angle swings what hangs below the joint forwards.
void bend(inout vec3 point, inout vec3 facing, float jointM, float angle) {
  mat2 turn = mat2(cos(angle), -sin(angle), sin(angle), cos(angle));
  point.yz = turn * (point.yz - vec2(jointM, 0.0)) + vec2(jointM, 0.0);
  facing.yz = turn * facing.yz;
}

// A positive angle turns what is ahead of the joint towards +x.
void swivel(inout vec3 point, inout vec3 facing, float jointM, float angle) {
  mat2 turn = mat2(cos(angle), -sin(angle), sin(angle), cos(angle));
  point.xz = turn * (point.xz - vec2(jointM, 0.0)) + vec2(jointM, 0.0);
  facing.xz = turn * facing.xz;
}

void pose(inout vec3 point, inout vec3 facing) {
  int bone = int(rig.y);
  float side = rig.z;
  vec2 leg = side < 0.0 ? legs.xy : legs.zw, arm = side < 0.0 ? arms.xy : arms.zw;
  if (bone == THIGH || bone == SHIN) {
    if (bone == SHIN) bend(point, facing, KNEE_M, -leg.y);
    bend(point, facing, HIP_M, leg.x);
    swivel(point, facing, 0.0, trunk.z);
  } else {
    if (bone == FOREARM) bend(point, facing, ELBOW_M, arm.y);
    if (bone == UPPER_ARM || bone == FOREARM) {
      point.x += side * (SHOULDER_M - position.y) * 0.08 * (1.0 - trunk.w);
      bend(point, facing, SHOULDER_M, arm.x);
      swivel(point, facing, side * 0.275, trunk.w * (side < 0.0 ? 0.4 : -0.75));
    }
    bend(point, facing, HIP_M, -trunk.x);
  }
  point.y -= trunk.y;
}

void main() {
  if ((int(rig.w) >> int(style.x) & 1) == 0) {
    // Hair of another style shrinks to a point outside the frame.
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    shown = vec4(0.0);
    return;
  }
  vec3 point = position, facing = normal;
  pose(point, facing);
  facing = turned(turn, facing);
  vec3 at = placement.xyz + turned(turn, point * style.z);
  float sunlit = sunlitAt(placement.xyz + turned(turn, vec3(0.0, 1.1 - trunk.y, 0.0) * style.z), sun);
  // A little light from the eye keeps a figure's colour when the sun is behind it.
  float fill = 0.25 * max(-dot(facing, normalize(at)), 0.0);
  vec3 falling = light(facing, sunlit) * 0.85 + fill * sqrt(daylight) + lamplight(at, facing);
  shown = display(throughHaze(paint() * falling, at));
  gl_Position = toClip(at);
}

#else

void main() {
  gl_FragColor = shown;
}

#endif
