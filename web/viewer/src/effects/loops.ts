// Plays the zones' looping sounds that are within earshot, fading to nothing at their range.
import type { Zone, ZoneSound } from "@throng/client";
import type { Held } from "../world/shelf.js";
import type { Recordings } from "./recordings.js";

const MAX_LOOPS = 8;
/** A sound loads this far beyond its range, to be there in time. */
const LEAD_M = 20;
const EASING_S = 0.08;

interface Bearing {
  readonly distanceM: number;
  /** From -1 at the left to 1 at the right. */
  readonly pan: number;
}

export class Loops {
  /** By file and place, so that a loop plays on through a change to the rest of its zone. */
  private readonly loops = new Map<string, Loop>();

  constructor(private readonly recordings: Recordings) {}

  update(
    zones: Iterable<Zone>,
    bearingOf: (sound: ZoneSound) => Bearing,
    openMix: () => AudioNode,
  ): void {
    const heard = [...zones]
      .flatMap(({ sounds }) => sounds.map((sound) => ({ sound, ...bearingOf(sound) })))
      .filter(({ sound, distanceM }) => distanceM < sound.rangeM + LEAD_M)
      .sort((a, b) => a.distanceM / a.sound.rangeM - b.distanceM / b.sound.rangeM)
      .slice(0, MAX_LOOPS);
    const unheard = new Set(this.loops.keys());
    for (const { sound, distanceM, pan } of heard) {
      const key = `${sound.file} ${sound.at}`;
      const loop = this.loops.get(key) ?? new Loop(this.recordings.hold(sound.file));
      this.loops.set(key, loop);
      unheard.delete(key);
      // Whatever is heard is near enough to load, however great its range.
      loop.held.needAt(Math.max(distanceM - sound.rangeM, 0));
      loop.play(Math.max(1 - distanceM / sound.rangeM, 0) ** 2, pan, openMix);
    }
    for (const key of unheard) {
      this.loops.get(key)?.end();
      this.loops.delete(key);
    }
  }
}

class Loop {
  private voice:
    { source: AudioBufferSourceNode; level: GainNode; side: StereoPannerNode } | undefined;

  constructor(readonly held: Held<AudioBuffer>) {}

  play(loudness: number, pan: number, openMix: () => AudioNode): void {
    const buffer = this.held.value;
    if (this.voice?.source.buffer !== buffer) this.fadeOut();
    if (!buffer) return;
    const { level, side } = (this.voice ??= start(buffer, openMix()));
    level.gain.setTargetAtTime(loudness, level.context.currentTime, EASING_S);
    side.pan.setTargetAtTime(pan, level.context.currentTime, EASING_S);
  }

  end(): void {
    this.fadeOut();
    this.held.release();
  }

  private fadeOut(): void {
    if (!this.voice) return;
    const { source, level } = this.voice;
    level.gain.setTargetAtTime(0, level.context.currentTime, EASING_S);
    source.stop(level.context.currentTime + 6 * EASING_S);
    this.voice = undefined;
  }
}

function start(buffer: AudioBuffer, mix: AudioNode) {
  const { context } = mix;
  const source = new AudioBufferSourceNode(context, { buffer, loop: true });
  const [level, side] = [new GainNode(context, { gain: 0 }), new StereoPannerNode(context)];
  source.connect(level).connect(side).connect(mix);
  source.start();
  return { source, level, side };
}
