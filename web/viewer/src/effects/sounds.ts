// Plays events' sounds and zones' loops, quieter and duller with distance.
import type { Vec3, ZoneSound } from "@throng/client";
import type { Connection } from "../connection.js";
import type { Heading } from "../controls/viewpoint.js";
import { Loops } from "./loops.js";
import { Recordings } from "./recordings.js";
import { makeNoise, RECIPES, startLayer } from "./synthesis.js";

const VOLUME = 0.5;
/** The more that are playing, the louder a new one must be, so a battle keeps its nearest sounds. */
const MAX_VOICES = 32;
const FAINTEST = 0.04;
/** A sound file is half as loud this far away. */
const FILE_HALF_M = 12;
/** A timer, unlike a frame, comes while the tab is hidden or draws nothing. */
const UPDATE_MS = 100;

export class Sounds {
  muted = false;
  private output: ReturnType<typeof openOutput> | undefined;
  private voices = 0;
  private readonly recordings = new Recordings();
  private readonly loops = new Loops(this.recordings);

  constructor(
    private readonly connection: Connection,
    private readonly gaze: Heading,
  ) {
    setInterval(() => this.update(), UPDATE_MS);
  }

  /** `sound` is one of the viewer's own, or an asset's path. */
  play(sound: string, at?: Vec3): void {
    const recipe = Object.hasOwn(RECIPES, sound) ? RECIPES[sound] : undefined;
    if (!recipe && !this.connection.client.assets.listed.has(sound))
      throw new Error(`there is no sound named "${sound}"`);
    if (!this.canPlay) return;
    const halfM = recipe?.halfM ?? FILE_HALF_M;
    const { distanceM, pan } = this.bearingOf(at);
    const loudness = halfM / (halfM + distanceM);
    if (loudness <= Math.max(FAINTEST, (this.voices / MAX_VOICES) ** 2)) return;

    const { context, noise } = this.open();
    if (recipe) {
      const { layers } = recipe;
      const seconds = Math.max(...layers.map((layer) => layer.seconds + (layer.delayS ?? 0)));
      const voice = this.openVoice(loudness, pan, seconds);
      for (const layer of layers) startLayer(layer, loudness, noise, voice);
      return;
    }
    this.recordings.use(sound, distanceM, (buffer) => {
      const source = new AudioBufferSourceNode(context, { buffer });
      const voice = this.openVoice(loudness, pan, buffer.duration);
      source.connect(new GainNode(context, { gain: loudness })).connect(voice);
      source.start();
    });
  }

  /** A browser lets a page make sound only once the player has touched it. */
  private get canPlay(): boolean {
    return !this.muted && !document.hidden && navigator.userActivation?.hasBeenActive === true;
  }

  private update(): void {
    const { client } = this.connection;
    const isHeard = this.canPlay && client.eye() !== undefined;
    const bearingOf = ({ at: [x, y, z] }: ZoneSound) => this.bearingOf({ x, y, z });
    this.loops.update(isHeard ? client.land.zones.values() : [], bearingOf, () => this.open().mix);
    this.recordings.update(client, UPDATE_MS / 1000);
    if (this.output) this.output.volume.gain.value = this.muted ? 0 : VOLUME;
  }

  private bearingOf(at: Vec3 | undefined) {
    const ear = this.connection.client.eye();
    const [x, y, z] = at && ear ? [at.x - ear.x, at.y - ear.y, at.z - ear.z] : [0, 0, 0];
    const distanceM = Math.hypot(x, y, z);
    const rightM = z * Math.sin(this.gaze.yaw) - x * Math.cos(this.gaze.yaw);
    return { distanceM, pan: (0.8 * rightM) / (distanceM + 2) };
  }

  private open() {
    const output = (this.output ??= openOutput());
    if (output.context.state === "suspended") void output.context.resume();
    return output;
  }

  private openVoice(loudness: number, pan: number, seconds: number): AudioNode {
    const { context, mix } = this.open();
    const air = new BiquadFilterNode(context, { frequency: 600 + 15_000 * loudness ** 2 });
    air.connect(new StereoPannerNode(context, { pan })).connect(mix);
    this.voices += 1;
    setTimeout(() => (this.voices -= 1), seconds * 1000);
    return air;
  }
}

function openOutput() {
  const context = new AudioContext();
  const mix = new DynamicsCompressorNode(context);
  const volume = new GainNode(context, { gain: VOLUME });
  mix.connect(volume).connect(context.destination);
  return { context, mix, volume, noise: makeNoise(context) };
}
