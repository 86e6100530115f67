// The addresses at which a world can be reached, and whose turn it is to be tried.

export class Gateways {
  /** The last one that answered, or until one has, the first. */
  reached: string;
  /** The one to dial is first. */
  private turns: string[];

  constructor(first: string) {
    this.reached = first;
    this.turns = [first];
  }

  get next(): string {
    return this.turns[0];
  }

  /** The others are shuffled, so that a lost gateway's players do not all go to one. */
  noteReached(others: readonly string[]): void {
    const drawn = others.map((address) => ({ address, lot: Math.random() }));
    this.reached = this.next;
    this.turns = [this.next, ...drawn.sort((a, b) => a.lot - b.lot).map(({ address }) => address)];
  }

  noteFailed(): void {
    this.turns = [...this.turns.slice(1), this.next];
  }
}
