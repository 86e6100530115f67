// Loads content in a worker, or on this thread where there can be none.
import type { Form } from "./decoding.js";
import { type Loaded, loadHere, type Order } from "./loading.js";

/** Without an order, it cancels the one with this id. */
export interface Request {
  id: number;
  order?: Order;
}

export type Answer = { id: number; loaded: Loaded } | { id: number; failure: string };

/** Clients in one page share it. */
let loader: Loader | undefined;

export function load<F extends Form>(order: Order<F>, signal: AbortSignal): Promise<Loaded<F>> {
  return (loader ??= new Loader()).load(order, signal);
}

class Loader {
  private worker = startWorker();
  /** Each is given nothing if the worker fails. */
  private readonly waiting = new Map<number, (answer?: Answer) => void>();
  private lastId = 0;

  constructor() {
    this.worker?.addEventListener("message", ({ data }: MessageEvent<Answer>) =>
      this.waiting.get(data.id)?.(data),
    );
    // A page's policy may forbid the worker, or its bundler may have left the file out.
    this.worker?.addEventListener("error", () => {
      this.worker?.terminate();
      this.worker = undefined;
      for (const settle of this.waiting.values()) settle();
    });
  }

  async load<F extends Form>(order: Order<F>, signal: AbortSignal): Promise<Loaded<F>> {
    const answer = this.worker && (await this.ask(this.worker, order, signal));
    if (!answer) return loadHere(order, signal);
    if ("failure" in answer) throw new Error(answer.failure);
    return answer.loaded as Loaded<F>;
  }

  private async ask(worker: Worker, order: Order, signal: AbortSignal) {
    signal.throwIfAborted();
    const id = ++this.lastId;
    const cancel = () => worker.postMessage({ id } satisfies Request);
    signal.addEventListener("abort", cancel);
    worker.postMessage({ id, order } satisfies Request);
    const answer = await new Promise<Answer | undefined>((settle) => this.waiting.set(id, settle));
    signal.removeEventListener("abort", cancel);
    this.waiting.delete(id);
    return answer;
  }
}

function startWorker(): Worker | undefined {
  if (typeof document === "undefined") return undefined;
  try {
    // Bundlers know a worker by just this form of words.
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  } catch {
    return undefined;
  }
}
