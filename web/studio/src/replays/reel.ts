// A recording's film, fetched in pieces ahead of where it is watched.
import { call } from "../server/calls.js";
import type { Film, Opened } from "../api/replay.js";

const PIECE_S = 5;
const PIECES = { ahead: 2, keptBehind: 6 };

export class Reel {
  /** The earliest tick found so far that did not come out as it was recorded. */
  diverged: Film["diverged"] = null;
  /** Nothing more is fetched until this is cleared. */
  failure: unknown;
  private readonly pieces = new Map<number, Film>();
  private readonly pieceTicks: number;
  private isFetching = false;

  constructor(
    private readonly opened: Opened,
    private readonly onChange: () => void,
  ) {
    this.pieceTicks = PIECE_S * opened.tick_rate;
  }

  /** The first and last tick of each piece that is here. */
  get loaded(): [number, number][] {
    return [...this.pieces.keys()].map((index) => this.spanOf(index));
  }

  /** The piece that has a tick, if that is here. Starts fetching what is missing from there on. */
  at(tick: number): Film | undefined {
    const { first_tick, last_tick } = this.opened;
    const indexOf = (of: number) => Math.floor((of - first_tick) / this.pieceTicks);
    const index = indexOf(tick);
    for (const kept of this.pieces.keys()) {
      if (Math.abs(kept - index) > PIECES.keptBehind) this.pieces.delete(kept);
    }
    const last = Math.min(index + PIECES.ahead, indexOf(last_tick));
    for (let next = index; next <= last && !this.isFetching && !this.failure; next++) {
      if (!this.pieces.has(next)) void this.fetch(next);
    }
    return this.pieces.get(index);
  }

  private spanOf(index: number): [number, number] {
    const from = this.opened.first_tick + index * this.pieceTicks;
    return [from, Math.min(from + this.pieceTicks - 1, this.opened.last_tick)];
  }

  private async fetch(index: number): Promise<void> {
    const [{ node, name }, [from, to]] = [this.opened, this.spanOf(index)];
    this.isFetching = true;
    try {
      const film = await call("recordings/film", { node, name, from, ticks: to - from + 1 });
      this.pieces.set(index, film);
      if (film.diverged && film.diverged.tick < (this.diverged?.tick ?? Infinity))
        this.diverged = film.diverged;
    } catch (error) {
      this.failure = error;
    }
    this.isFetching = false;
    this.onChange();
  }
}
