// The viewer's own sounds, which are made of noise and tones.

const SILENCE = 0.001;

/** A tone, or noise through a filter, that glides from one frequency to another as it dies away. */
interface Layer {
  wave: "sine" | "triangle" | "lowpass" | "bandpass";
  hz: [from: number, to: number];
  gain: number;
  seconds: number;
  attackS?: number;
  delayS?: number;
}

/** At `halfM` a sound is half as loud. */
export const RECIPES: Record<string, { halfM: number; layers: Layer[] }> = {
  shot: {
    halfM: 12,
    layers: [
      { wave: "lowpass", hz: [7000, 500], gain: 0.55, seconds: 0.2 },
      { wave: "triangle", hz: [220, 50], gain: 0.5, seconds: 0.11 },
    ],
  },
  boom: {
    halfM: 35,
    layers: [
      { wave: "lowpass", hz: [1800, 60], gain: 1, seconds: 1.5 },
      { wave: "sine", hz: [95, 28], gain: 0.9, seconds: 0.8 },
    ],
  },
  chime: {
    halfM: 10,
    layers: [
      { wave: "sine", hz: [988, 988], gain: 0.25, seconds: 0.25 },
      { wave: "sine", hz: [1319, 1319], gain: 0.25, seconds: 0.6, delayS: 0.08 },
    ],
  },
  thud: {
    halfM: 8,
    layers: [
      { wave: "sine", hz: [150, 50], gain: 0.7, seconds: 0.18 },
      { wave: "lowpass", hz: [900, 150], gain: 0.35, seconds: 0.1 },
    ],
  },
  whoosh: {
    halfM: 12,
    layers: [{ wave: "bandpass", hz: [350, 2400], gain: 0.7, seconds: 0.6, attackS: 0.12 }],
  },
};

/** A second of it. */
export function makeNoise(context: AudioContext): AudioBuffer {
  const noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
  noise.copyToChannel(
    Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
    0,
  );
  return noise;
}

export function startLayer(
  layer: Layer,
  loudness: number,
  noise: AudioBuffer,
  into: AudioNode,
): void {
  const { context } = into;
  const { wave, hz, gain, seconds, attackS = 0.003, delayS = 0 } = layer;
  const startS = context.currentTime + delayS;
  const isTone = wave === "sine" || wave === "triangle";
  const tuned = isTone
    ? new OscillatorNode(context, { type: wave })
    : new BiquadFilterNode(context, { type: wave });
  tuned.frequency.setValueAtTime(hz[0], startS);
  tuned.frequency.exponentialRampToValueAtTime(hz[1], startS + seconds);

  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain.setValueAtTime(0, startS);
  envelope.gain.linearRampToValueAtTime(gain * loudness, startS + attackS);
  envelope.gain.exponentialRampToValueAtTime(SILENCE, startS + seconds);
  tuned.connect(envelope).connect(into);

  if (tuned instanceof OscillatorNode) {
    tuned.start(startS);
    tuned.stop(startS + seconds);
  } else {
    const source = new AudioBufferSourceNode(context, { buffer: noise, loop: true });
    source.connect(tuned);
    source.start(startS, Math.random(), seconds);
  }
}
