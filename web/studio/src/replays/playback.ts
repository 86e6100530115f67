// Plays a recording on a spectator: the clock, and whom the camera is with.
import type { EntityId } from "@throng/client";
import type { Film, Opened } from "../api/replay.js";
import { Spectator } from "../spectator/spectator.js";
import { Reel } from "./reel.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4];

const FIRST_DISTANCE_M = 14;
const CHEST_M = 1.2;

export type Watching = "free" | "follow" | "eyes";

export class Playback {
  readonly spectator = new Spectator();
  readonly reel: Reel;
  /** In ticks, with a fraction between two. */
  position: number;
  isPlaying = true;
  speed = 1;
  /** Whether the film for its position has yet to come. */
  isWaiting = true;
  player: EntityId | undefined;
  watching: Watching = "follow";
  /** The piece that the cast is from, and how many of its frames it has had. */
  private shown: { film: Film; frames: number } | undefined;
  private toldOf = "";

  constructor(
    readonly opened: Opened,
    private readonly onChange: () => void,
  ) {
    const { orbit, beforeFrame } = this.spectator;
    this.reel = new Reel(opened, onChange);
    this.position = opened.first_tick;
    orbit.distanceM = FIRST_DISTANCE_M;
    orbit.turn(0, 0.2);
    orbit.onPan = () => this.watching === "follow" && this.watch(this.player, "free");
    if (opened.report) {
      this.player = BigInt(opened.report.avatar);
      orbit.goTo(opened.report.at[0], opened.report.at[2]);
    }
    beforeFrame.add((elapsedS) => this.advance(elapsedS));
  }

  get tick(): number {
    return Math.ceil(this.position);
  }

  seek(tick: number): void {
    const { first_tick, last_tick } = this.opened;
    this.position = Math.min(Math.max(Math.round(tick), first_tick), last_tick);
    this.onChange();
  }

  step(ticks: number): void {
    this.isPlaying = false;
    this.seek(this.tick + ticks);
  }

  /** At the end it starts again. */
  toggle(): void {
    const isOver = !this.isPlaying && this.tick >= this.opened.last_tick;
    this.isPlaying = !this.isPlaying;
    this.seek(isOver ? this.opened.first_tick : this.tick);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.onChange();
  }

  watch(player: EntityId | undefined, watching: Watching): void {
    [this.player, this.watching] = [player, watching];
    this.onChange();
  }

  private advance(elapsedS: number): void {
    const { opened, spectator } = this;
    if (this.isPlaying && !this.isWaiting && spectator.state === "shown") {
      const ticks = elapsedS * this.speed * opened.tick_rate;
      this.position = Math.min(this.position + ticks, opened.last_tick);
      this.isPlaying = this.position < opened.last_tick;
    }
    const film = this.reel.at(this.tick);
    this.isWaiting = !film;
    if (film) this.show(film);
    this.aim();
    const state = [this.tick, this.isWaiting, this.isPlaying].join();
    if (state !== this.toldOf) this.onChange();
    this.toldOf = state;
  }

  private show(film: Film): void {
    const { cast, holdings } = this.spectator;
    const due = film.frames.filter(({ tick }, at) => tick <= this.tick || at === 0);
    const isFirst = !this.shown;
    // Frames are differences, so the only way back is from the start of the piece.
    if (this.shown?.film !== film || this.shown.frames > due.length)
      this.shown = { film, frames: 0 };
    for (const frame of due.slice(this.shown.frames)) {
      if (frame.world) this.spectator.adopt(frame.world);
      if (holdings.info) cast.apply(frame, holdings.info.schema, frame === due[0]);
    }
    this.shown.frames = due.length;
    cast.share = 1 - (this.tick - this.position);
    if (isFirst && !this.opened.report) this.lookAtSomething();
  }

  private lookAtSomething(): void {
    const { cast, orbit } = this.spectator;
    const places = [...cast.members.values()].flatMap(({ to }) => to ?? []);
    const median = (axis: "x" | "z") =>
      places.map((it) => it[axis]).sort((a, b) => a - b)[places.length >> 1] ?? 0;
    orbit.goTo(median("x"), median("z"));
  }

  private aim(): void {
    const { spectator, watching } = this;
    const [first] = this.player === undefined ? spectator.cast.players : [];
    if (first) this.watch(first.entity.id, watching);
    const { player } = this;
    const stance = player === undefined ? undefined : spectator.cast.stance(player);
    spectator.inhabited = watching === "eyes" ? player : undefined;
    if (stance && watching !== "free")
      spectator.orbit.focusOn({ ...stance, y: stance.y + CHEST_M });
  }
}
