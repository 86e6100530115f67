// The sounds of work, of good news and of the land, as WAV files. Fire, birds and crickets loop.
import { Buffer } from "node:buffer";
import { randomFrom, times } from "./shapes.mjs";

const RATE_HZ = 16_000;

/** `levelAt` is given the seconds, in order, and gives -1 to 1. */
function wav(seconds, levelAt) {
  const level = (index) => 32767 * Math.tanh(levelAt(index / RATE_HZ));
  const samples = Buffer.from(Int16Array.from(times(Math.round(seconds * RATE_HZ), level)).buffer);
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
    const loudness = Math.sin((Math.PI * at) / SECONDS);
    const hz = 300 + 190 * Math.min(at * 4, 1) - 45 * at ** 2 + 5 * Math.sin(34 * at);
    phase += (2 * Math.PI * hz) / RATE_HZ;
    return (
      loudness * (0.5 * Math.sin(phase) + 0.16 * Math.sin(2 * phase) + 0.05 * Math.sin(3 * phase))
    );
  });
}

const sine = (hz, at) => Math.sin(2 * Math.PI * hz * at);
const sum = (levels) => levels.reduce((total, level) => total + level, 0);

/** Rises in 2 ms from `at` 0, so as not to click, and then dies away. */
const struck = (at, fade) => (at < 0 ? 0 : Math.min(at * 500, 1) * Math.exp(-fade * at));

/** Swells from nothing at `at` 0 and back to nothing after `seconds`. */
const swell = (at, seconds) => (at < 0 || at > seconds ? 0 : sine(0.5 / seconds, at) ** 2);

/** Each partial is `[level, hz, fade]`. */
const ringing = (at, ...partials) =>
  sum(partials.map(([level, hz, fade]) => level * sine(hz, at) * struck(at, fade)));

/** Gives a sample of noise on each call, which is duller as `brightness` falls from 1 to 0. */
function noise(random) {
  let level = 0;
  return (brightness) => (level += brightness * (2 * random() - 1 - level));
}

function chop(hiss) {
  return wav(
    0.3,
    (at) =>
      ringing(at, [0.4, 125, 22], [0.25, 290, 34], [0.12, 640, 50]) +
      0.6 * hiss(0.45) * struck(at, 45),
  );
}

function mine(hiss) {
  return wav(0.35, (at) => {
    const grit = hiss(0.7) * (0.35 * struck(at, 80) + 0.1 * struck(at - 0.09, 30));
    return ringing(at, [0.25, 190, 40], [0.2, 1480, 28], [0.12, 2310, 36]) + grit;
  });
}

function rustle(hiss) {
  return wav(
    0.45,
    (at) =>
      0.3 * hiss(0.55) * (swell(at, 0.22) + 0.7 * swell(at - 0.15, 0.3)) * (1 + 0.4 * sine(37, at)),
  );
}

function eat(hiss) {
  return wav(0.6, (at) => {
    const crunch = hiss(0.3);
    const bite = (index) => {
      const since = at - 0.18 * index;
      return (
        (1 - 0.25 * index) * (0.6 * crunch * struck(since, 30) + ringing(since, [0.15, 140, 35]))
      );
    };
    return sum(times(3, bite));
  });
}

function hammer(hiss) {
  return wav(0.6, (at) => {
    const tick = hiss(0.8);
    const blow = (since) =>
      ringing(since, [0.3, 230, 38], [0.16, 620, 45], [0.08, 1900, 50]) +
      0.25 * tick * struck(since, 130);
    return sum(times(3, (index) => blow(at - 0.19 * index)));
  });
}

/** Each note is `[seconds from the start, hz]`. */
function tune(seconds, fade, notes) {
  return wav(seconds, (at) => {
    const note = ([from, hz]) =>
      ringing(at - from, [0.17, hz, fade], [0.06, 2 * hz, 1.5 * fade], [0.025, 3 * hz, 2 * fade]);
    return sum(notes.map(note)) * Math.min((seconds - at) * 8, 1);
  });
}

function snatch(hiss) {
  return wav(0.45, (at) => {
    const whisk = 0.5 * hiss(0.1 + 1.5 * Math.min(at, 0.2)) * swell(at, 0.18);
    return whisk + ringing(at - 0.12, [0.22, 622, 22]) + ringing(at - 0.22, [0.24, 440, 22]);
  });
}

/** Every call ends before the loop does, so it has no seam. */
function birds() {
  const calls = [
    { from: 0.2, count: 3, seconds: 0.11, hz: 2700, hzPerS: 7000, level: 0.14 },
    { from: 1.4, count: 2, seconds: 0.24, hz: 2300, hzPerS: -2000, level: 0.09 },
    { from: 2.6, count: 7, seconds: 0.05, hz: 3700, hzPerS: -12000, level: 0.07 },
    { from: 3.9, count: 2, seconds: 0.13, hz: 2500, hzPerS: 6000, level: 0.11 },
  ];
  return wav(5, (at) => {
    const call = ({ from, count, seconds, hz, hzPerS, level }) =>
      times(count, (index) => {
        const since = at - from - 1.45 * seconds * index;
        return level * swell(since, seconds) * sine(hz + (hzPerS * since) / 2, since);
      });
    return sum(calls.flatMap(call));
  });
}

/** Each cricket fits a whole number of chirps and of waves into the loop. */
function crickets() {
  const SECONDS = 5;
  return wav(SECONDS, (at) => {
    const cricket = (level, hz, chirps, lead) => {
      const since = (at + lead) % (SECONDS / chirps);
      return level * sine(hz, at) * swell(since, 0.2) * sine(14, since) ** 2;
    };
    return (
      cricket(0.08, 3900, 8, 0) + cricket(0.045, 4300, 11, 0.23) + cricket(0.025, 3500, 13, 0.3)
    );
  });
}

const [G4, C5, E5, G5, C6] = [392, 523.25, 659.25, 784, 1046.5];

export const SOUNDS = {
  knock: knock(randomFrom(1)),
  fire: fire(randomFrom(2)),
  howl: howl(),
  chop: chop(noise(randomFrom(3))),
  mine: mine(noise(randomFrom(4))),
  rustle: rustle(noise(randomFrom(5))),
  eat: eat(noise(randomFrom(6))),
  hammer: hammer(noise(randomFrom(7))),
  snatch: snatch(noise(randomFrom(8))),
  fanfare: tune(1.5, 3.5, [
    [0, G4],
    [0.13, C5],
    [0.26, E5],
    [0.45, G5],
    [0.45, C5],
    [0.47, C6],
  ]),
  thanks: tune(0.6, 8, [
    [0, G5],
    [0.11, C6],
  ]),
  birds: birds(),
  crickets: crickets(),
};
