// Work that is too long to do at once. The shell does a step whenever it has time.

export class Chores {
  private readonly waiting = new Set<Iterator<void>>();

  get isEmpty(): boolean {
    return this.waiting.size === 0;
  }

  /** It must yield after each short step. Returns a function that abandons what is left. */
  add(chore: Iterator<void>): () => void {
    this.waiting.add(chore);
    return () => void this.waiting.delete(chore);
  }

  /** They take turns, so that a small zone does not wait for a large one. */
  step(): void {
    const [chore] = this.waiting;
    if (!chore) return;
    const { done } = chore.next();
    if (this.waiting.delete(chore) && !done) this.waiting.add(chore);
  }
}
