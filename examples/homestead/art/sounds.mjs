// A knock for gathering, a fire that loops and a wolf's howl, as WAV files.
import { Buffer } from "node:buffer";
import { randomFrom, times } from "./shapes.mjs";

const RATE_HZ = 16_000;

/** `levelAt` is given the seconds, in order, and gives -1 to 1. */
function wav(seconds, levelAt) {
  const level = (index) => 32767 * Math.tanh(levelAt(index / RATE_HZ));
  const samples = Buffer.from(Int16Array.from(times(seconds * RATE_HZ, level)).buffer);
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const [MONO_PCM, TWO_BYTES] = [0x0001_0001, 0x0010_0002];
  return Buffer.concat([
    Buffer.from("RIFF"),
    words(36 + samples.length),
    Buffer.from("WAVEfmt "),
    words(16, MONO_PCM, RATE_HZ, 2 * RATE_HZ, TWO_BYTES),
    Buffer.from("data"),
    words(samples.length),
    samples,
  ]);
}

function knock(random) {
  return wav(0.25, (at) => {
    const ring = (hz, fade) => Math.sin(2 * Math.PI * hz * at) * Math.exp(-fade * at);
    const crack = (random() - 0.5) * Math.exp(-90 * at);
    return 0.4 * ring(170, 24) + 0.25 * ring(410, 36) + 0.12 * ring(930, 55) + 0.6 * crack;
  });
}

function fire(random) {
  let [rumble, crackle] = [0, 0];
  return wav(2.5, () => {
    rumble = 0.97 * rumble + 0.03 * (random() - 0.5);
    crackle = random() < 9 / RATE_HZ ? random() ** 2 : crackle * 0.985;
    return 0.9 * rumble + 0.8 * crackle * (random() - 0.5);
  });
}

function howl() {
  const SECONDS = 1.75;
  let phase = 0;
  return wav(SECONDS, (at) => {
    const swell = Math.sin((Math.PI * at) / SECONDS);
    const hz = 300 + 190 * Math.min(at * 4, 1) - 45 * at ** 2 + 5 * Math.sin(34 * at);
    phase += (2 * Math.PI * hz) / RATE_HZ;
    return (
      swell * (0.5 * Math.sin(phase) + 0.16 * Math.sin(2 * phase) + 0.05 * Math.sin(3 * phase))
    );
  });
}

export const SOUNDS = { knock: knock(randomFrom(1)), fire: fire(randomFrom(2)), howl: howl() };
