// The sky with its sun and clouds, and the open sea below the horizon.

varying vec3 towards;

#ifdef VERTEX

void main() {
  vec2 spread = position.xy / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  towards = vec3(spread, -1.0) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 1.0, 1.0);
}

#else

vec3 heavens(vec3 ray) {
  float sunward = max(dot(ray, sun), 0.0);
  vec3 colour = skyColour(ray);
  colour += SUNLIGHT * (0.35 * pow(sunward, 90.0) + 4.0 * smoothstep(0.9993, 0.9996, sunward));

  vec2 overhead = ray.xz / (abs(ray.y) + 0.14) * 0.075 + clockS / 2048.0;
  float cloud = texture(noiseTile, overhead).x;
  float towardsSun = texture(noiseTile, overhead + sun.xz * 0.008).x;
  float brightness = clamp(0.7 + (cloud - towardsSun) * 3.0, 0.0, 1.0);
  vec3 cloudColour = mix(vec3(0.62, 0.69, 0.82), vec3(1.25, 1.2, 1.1), brightness);
  return mix(colour, cloudColour, smoothstep(0.54, 0.74, cloud) * smoothstep(0.01, 0.2, ray.y));
}

void main() {
  vec3 ray = normalize(towards);
  vec3 colour = ray.y < 0.0 ? throughAir(seaColour(ray, DEEP_WATER), onSea(ray)) : heavens(ray);
  if (seaLevelM > 0.0) {
    colour = ray.y > 0.0 ? mix(MURK, colour, exp(-seaLevelM / ray.y / MURK_M)) : MURK;
  }
  gl_FragColor = display(colour);
}

#endif
