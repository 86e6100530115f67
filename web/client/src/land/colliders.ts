// Models' colliders, each loaded once and kept while any zone holds it.
import { buffersOf } from "../content/decoding.js";
import type { Bounds } from "../space/bounds.js";
import type { Mesh } from "../space/mesh.js";
import type { Blob } from "../wire/land.js";
import type { Supply } from "./supply.js";

export interface Holder {
  readonly boundsM: Bounds;
  /** One that it holds has loaded. */
  onLoad(): void;
}

interface Held {
  mesh?: Mesh;
  readonly holders: Set<Holder>;
  readonly withdraw: () => void;
}

export class Colliders {
  private readonly byHash = new Map<string, Held>();

  constructor(private readonly supply: Supply) {}

  get bytes(): number {
    const buffers = [...this.byHash.values()].flatMap(({ mesh }) => (mesh ? buffersOf(mesh) : []));
    return buffers.reduce((sum, { byteLength }) => sum + byteLength, 0);
  }

  get(blob: Blob | undefined): Mesh | undefined {
    return blob && this.byHash.get(blob.hash)?.mesh;
  }

  hold(path: string, blob: Blob, holder: Holder): void {
    const held = this.byHash.get(blob.hash) ?? this.load(path, blob);
    held.holders.add(holder);
    this.byHash.set(blob.hash, held);
  }

  release({ hash }: Blob, holder: Holder): void {
    const held = this.byHash.get(hash);
    if (!held?.holders.delete(holder) || held.holders.size > 0) return;
    held.withdraw();
    this.byHash.delete(hash);
  }

  private load(name: string, blob: Blob): Held {
    const holders = new Set<Holder>();
    const distanceM = ({ boundsM }: Holder) => this.supply.distanceM(boundsM);
    const held: Held = {
      holders,
      withdraw: this.supply.wants.add({
        kind: "zone",
        name,
        blob,
        form: { as: "mesh" },
        distanceM: () => Math.min(...Array.from(holders, distanceM)),
        deliver: (mesh) => {
          held.mesh = mesh;
          for (const holder of holders) holder.onLoad();
        },
      }),
    };
    return held;
  }
}
