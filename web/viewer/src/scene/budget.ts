// Spreads the building and disposing of things over frames, so that no frame is late for it.

/** No step is begun after this, which leaves the rest of 3 ms to the last one and to the SDK. */
const LAST_START_MS = 1.5;

/** Lower goes first. */
export const URGENCY = {
  ground: 0,
  light: 1,
  zones: 1,
  models: 2,
  objects: 3,
  textures: 4,
  disposal: 5,
};
/** One step in this many is the oldest job's, so that a stream of urgent ones starves none. */
const FAIR_STEP = 8;

/** A generator that yields after each step of well under a millisecond, or one such step. */
export type Work = Iterator<unknown> | (() => void);

interface Job {
  readonly work: Work;
  readonly urgency: number;
}

/** Does all of a generator's work at once, for what is built only when a world opens. */
export function finish<T>(work: Generator<unknown, T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

export class Budget {
  /** Oldest first. */
  private readonly jobs = new Set<Job>();
  private steps = 0;

  constructor(private readonly nowMs = () => performance.now()) {}

  get waiting(): number {
    return this.jobs.size;
  }

  /** Returns a function that abandons what is left of the work. */
  add(urgency: number, work: Work): () => void {
    const job = { work, urgency };
    this.jobs.add(job);
    return () => void this.jobs.delete(job);
  }

  /** Does one frame's share. */
  spend(): void {
    const startMs = this.nowMs();
    for (let job = this.next(); job; job = this.next()) {
      this.step(job);
      if (this.nowMs() - startMs >= LAST_START_MS) return;
    }
  }

  private next(): Job | undefined {
    let best: Job | undefined;
    for (const job of this.jobs) {
      if (this.steps % FAIR_STEP === FAIR_STEP - 1) return job;
      if (!best || job.urgency < best.urgency) best = job;
    }
    return best;
  }

  private step(job: Job): void {
    const { work } = job;
    let isDone = true;
    this.steps += 1;
    try {
      if (typeof work === "function") work();
      else isDone = work.next().done === true;
    } finally {
      if (isDone) this.jobs.delete(job);
    }
  }
}
