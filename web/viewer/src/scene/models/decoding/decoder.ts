// Asks the worker to decode. A world with no models or pictures never downloads it.
import type { DecodedImage, DecodedModel, Reply, Request } from "./decoded.js";

export class Decoder {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private lastId = 0;

  model(bytes: Uint8Array<ArrayBuffer>): Promise<DecodedModel> {
    return this.ask({ kind: "model", bytes }) as Promise<DecodedModel>;
  }

  image(bytes: Uint8Array<ArrayBuffer>, maxTexels: number): Promise<DecodedImage> {
    return this.ask({ kind: "image", bytes, maxTexels }) as Promise<DecodedImage>;
  }

  /** What has been asked fails, and the next request starts another worker. */
  stop(error: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const [id, answer] of this.waiting) answer({ id, error });
  }

  private ask(request: Request): Promise<DecodedModel | DecodedImage> {
    const id = ++this.lastId;
    (this.worker ??= this.start()).postMessage({ id, ...request });
    return new Promise((resolve, reject) => {
      this.waiting.set(id, (reply) => {
        this.waiting.delete(id);
        if ("error" in reply) reject(new Error(reply.error));
        else resolve(reply.decoded);
      });
    });
  }

  private start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.waiting.get(data.id)?.(data);
    worker.onerror = () => this.stop("the viewer's decoder did not start, so reload the page");
    return worker;
  }
}
