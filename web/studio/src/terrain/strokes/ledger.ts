// Sends strokes in the order in which they were made, and keeps those that undo and redo them.
import { call } from "../../server/calls.js";
import type { Applied, Stroke } from "../../api/land.js";
import type { Overlay } from "./overlay.js";
import { Sketch, type Source } from "./sketch.js";

const MOST_UNDONE = 100;
const VERBS = { undo: "undid a stroke on", redo: "redid a stroke on" };

type Way = keyof typeof VERBS;

/** By template, with the world's under no name. They outlast the page, as a look at another does. */
const histories = new Map<string | undefined, Record<Way, Stroke[]>>();

export interface Witness {
  onChange(): void;
  onApplied(applied: Applied): void;
  onFailure(error: unknown): void;
}

export class Ledger {
  /** How many strokes have yet to be answered. */
  waiting = 0;
  private readonly history: Record<Way, Stroke[]>;
  private queue = Promise.resolve();

  constructor(
    private readonly template: string | undefined,
    private readonly source: Source,
    private readonly overlay: Overlay,
    private readonly witness: Witness,
  ) {
    this.history = histories.get(template) ?? { undo: [], redo: [] };
    histories.set(template, this.history);
  }

  can(way: Way): boolean {
    return this.history[way].length > 0 || (way === "undo" && this.waiting > 0);
  }

  commit(sketch: Sketch, verb: string): void {
    const stroke = sketch.toStroke(verb);
    if (!stroke) return this.overlay.remove(sketch);
    this.overlay.show(sketch);
    this.enqueue(async () => {
      const undo = await this.send(stroke, sketch);
      this.history.undo = [...this.history.undo, undo].slice(-MOST_UNDONE);
      this.history.redo = [];
    });
  }

  /** Undoes or redoes, once the strokes before this have been answered. */
  step(way: Way): void {
    this.enqueue(async () => {
      const stroke = this.history[way].at(-1);
      if (!stroke) return;
      const sketch = Sketch.of(stroke, this.source);
      this.overlay.show(sketch);
      const back = await this.send({ ...stroke, verb: VERBS[way] }, sketch);
      this.history[way].pop();
      this.history[way === "undo" ? "redo" : "undo"].push(back);
    });
  }

  private enqueue(work: () => Promise<void>): void {
    this.waiting += 1;
    this.witness.onChange();
    this.queue = this.queue
      .then(work)
      .catch((error) => this.witness.onFailure(error))
      .then(() => {
        this.waiting -= 1;
        this.witness.onChange();
      });
  }

  private async send(stroke: Stroke, sketch: Sketch): Promise<Stroke> {
    const { overlay, template } = this;
    const { content } = overlay;
    try {
      const applied = await call("land/stroke", { ...stroke, template });
      overlay.noteSaved(sketch, content);
      this.witness.onApplied(applied);
      return applied.undo;
    } catch (error) {
      overlay.remove(sketch);
      throw error;
    }
  }
}
