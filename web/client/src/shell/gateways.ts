// The addresses at which a world can be reached, and whose turn it is to be tried.
import type { Signposts } from "../wire/control.js";
import { parseAddress } from "./dial.js";

export class Gateways {
  /** The last one that answered, or until one has, the first. */
  reached: string;
  /** The one to dial is first. */
  private turns: string[];

  /** The first may be a load balancer's, so it is never forgotten. */
  constructor(private readonly first: string) {
    this.reached = first;
    this.turns = [first];
  }

  get next(): string {
    return this.turns[0];
  }

  noteReached(): void {
    this.reached = this.next;
  }

  /** Takes what the connection that has ended was told, if there was one. */
  moveOn(signposts: Signposts | undefined): void {
    if (signposts) this.follow(signposts);
    this.turns = [...this.turns.slice(1), this.next];
  }

  /** The others are shuffled, so that a lost gateway's players do not all go to one. */
  private follow({ others, nearer }: Signposts): void {
    const drawn = others.map((url) => ({ url, lot: Math.random() })).sort((a, b) => a.lot - b.lot);
    const named = [...(nearer ? [nearer] : []), ...drawn.map(({ url }) => url)].flatMap(usable);
    if (named.length > 0) this.turns = [...new Set([this.next, ...named, this.first])];
  }
}

/** One gateway that advertises nonsense must not keep players from the rest. */
function usable(url: string): string[] {
  try {
    return [parseAddress(url)];
  } catch {
    return [];
  }
}
