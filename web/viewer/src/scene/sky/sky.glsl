// The sky with its sun, moon, stars and clouds, and the open sea below the horizon.

varying vec3 towards;

#ifdef VERTEX

void main() {
  vec2 spread = position.xy / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  towards = vec3(spread, -1.0) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 1.0, 1.0);
}

#else

// At most one star in each cell of a grid that is laid on a cube about the eye.
vec3 stars(vec3 ray) {
  vec3 across = abs(ray);
  float most = max(across.x, max(across.y, across.z));
  vec2 spot = (most == across.x ? ray.yz : most == across.y ? ray.xz : ray.xy) / most * 36.0;
  float face = dot(sign(ray) * step(most, across), vec3(7.0, 19.0, 31.0));
  vec3 dice = fract(vec3(floor(spot), face) * vec3(0.1031, 0.103, 0.0973));
  dice += dot(dice, dice.yxz + 33.33);
  dice = fract((dice.xxy + dice.yxx) * dice.zyx);
  float off = length(fract(spot) - 0.2 - 0.6 * dice.xy);
  float twinkle = 0.8 + 0.2 * sin(clockS * TAU / 4.0 + dice.x * 40.0);
  float shine = pow(dice.z, 9.0) * twinkle * fade(0.0, 0.085, off);
  return mix(vec3(0.7, 0.8, 1.0), vec3(1.0, 0.9, 0.75), dice.y) * shine * 1.3;
}

vec3 heavens(vec3 ray) {
  float orbward = max(dot(ray, orb), 0.0), disc = smoothstep(0.9993, 0.9996, orbward);
  vec3 colour = skyColour(ray);
  float halo = 0.35 * pow(orbward, 90.0);
  if (night > 0.0) {
    colour += stars(ray) * night * night * smoothstep(0.02, 0.25, ray.y);
    // The moon has seas, and less of a halo.
    float seas = smoothstep(0.4, 0.65, textureLod(noiseTile, ray.xy * 2.0, 0.0).x);
    disc = mix(disc, smoothstep(0.9993, 0.99938, orbward) * (0.55 - 0.22 * seas), night);
    halo *= 1.0 - 0.65 * night;
  }
  colour += orbLight * (halo + 4.0 * disc);

  vec2 overhead = ray.xz / (abs(ray.y) + 0.14) * 0.075 + clockS / 2048.0;
  float cloud = texture(noiseTile, overhead).x;
  float towardsSun = texture(noiseTile, overhead + orb.xz * 0.008).x;
  float brightness = clamp(0.7 + (cloud - towardsSun) * 3.0, 0.0, 1.0);
  vec3 cloudColour = mix(cloudShade, cloudLight, brightness);
  return mix(colour, cloudColour, smoothstep(0.54, 0.74, cloud) * smoothstep(0.01, 0.2, ray.y));
}

void main() {
  vec3 ray = normalize(towards);
  vec3 colour = ray.y < 0.0 ? throughAir(seaColour(ray, DEEP_WATER), onSea(ray)) : heavens(ray);
  if (seaLevelM > 0.0) {
    vec3 murk = MURK * daylight;
    colour = ray.y > 0.0 ? mix(murk, colour, exp(-seaLevelM / ray.y / MURK_M)) : murk;
  }
  gl_FragColor = display(colour);
}

#endif
