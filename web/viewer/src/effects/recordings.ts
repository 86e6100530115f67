// The world's sound files, decoded. Those of its events are kept ready, unless they are large.
import type { Client, WorldInfo } from "@throng/client";
import { reportAssetFault } from "../world/faults.js";
import { type Held, Shelf } from "../world/shelf.js";

/** A sound that takes longer to load has missed its moment, but is kept for the next. */
const LATEST_S = 2;
/** One that no event names stays loaded this long after it was last played. */
const KEPT_S = 60;
const SAMPLES_PER_S = 48_000;

interface Recent {
  readonly held: Held<AudioBuffer>;
  ageS: number;
  distanceM: number;
  /** The last play, if that is waiting for it to load. */
  waiting?: (buffer: AudioBuffer) => void;
}

export class Recordings {
  private readonly shelf = new Shelf<{ path: string }, AudioBuffer>({
    // An offline context may be made before the player has touched the page.
    make: ({ bytes }) =>
      new OfflineAudioContext(1, 1, SAMPLES_PER_S).decodeAudioData(bytes.slice().buffer),
    discard() {},
    report: (path, reason) => reportAssetFault("sound", path, reason),
  });
  private readonly recent = new Map<string, Recent>();
  private world: WorldInfo | undefined;
  private ofEvents: Held<AudioBuffer>[] = [];

  hold(path: string): Held<AudioBuffer> {
    return this.shelf.hold({ path });
  }

  /** Calls `play` at once if the sound has loaded, and else when it has, unless that is too late. */
  use(path: string, distanceM: number, play: (buffer: AudioBuffer) => void): void {
    const held = this.recent.get(path)?.held ?? this.hold(path);
    this.recent.set(path, { held, ageS: 0, distanceM, waiting: held.value ? undefined : play });
    if (held.value) play(held.value);
  }

  update({ world, assets }: Client, elapsedS: number): void {
    if (world && world !== this.world) {
      const effects = [...world.events.values()].flatMap((event) => event.effects);
      const paths = effects.map(({ sound = "" }) => sound).filter((it) => assets.listed.has(it));
      for (const held of this.ofEvents) held.release();
      this.ofEvents = paths.map((path) => this.hold(path));
      this.world = world;
    }
    for (const [path, recent] of this.recent) {
      const { held, waiting } = recent;
      recent.ageS += elapsedS;
      held.needAt(recent.distanceM);
      if (held.value && recent.ageS < LATEST_S) waiting?.(held.value);
      if (held.value) recent.waiting = undefined;
      if (recent.ageS > KEPT_S && this.recent.delete(path)) held.release();
    }
    this.shelf.update(assets, elapsedS);
  }
}
