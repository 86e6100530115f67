// Tries a command on an input at a limit, which it must take, and on one just past it.
import { expect, test } from "vitest";
import { type Caps, type Files, run, worldOf } from "./capped.js";

export interface Exceptions extends Caps {
  /** The value to refuse, if that is not one more than the limit. */
  past?: number;
  /** No input at the limit is tried: it is slow to make or to read, or meets another limit first. */
  onlyPast?: boolean;
}

export type Bound<Input = Files> = [
  what: string,
  limit: number,
  inputOf: (n: number) => Input,
  cause: string,
  exceptions?: Exceptions,
];

export function testBounds(command: string, bounds: Bound[]): void {
  for (const [
    what,
    limit,
    filesOf,
    cause,
    { past = limit + 1, onlyPast, ...caps } = {},
  ] of bounds) {
    test(`${what}: ${limit}, and not ${past}`, async () => {
      if (!onlyPast) {
        const taken = await run(worldOf(filesOf(limit)), command, caps);
        expect(taken.status, taken.said).toBe(0);
      }
      const refused = await run(worldOf(filesOf(past)), command, caps);
      expect(refused.said).toContain(cause);
      expect(refused.status).toBe(1);
    });
  }
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function lines(count: number, make: (index: number) => string): string {
  return times(count, make).join("\n") + "\n";
}

export function list(count: number, make: (index: number) => string): string {
  return times(count, make).join(", ");
}

export function text(bytes: number): string {
  return "a".repeat(bytes);
}

export function files(count: number, make: (index: number) => [string, Files[string]]): Files {
  return Object.fromEntries(times(count, make));
}

/** Luau that does 100,000 units of work so many times, quickly: a search counts its whole table. */
export function searches(count: number): string {
  return `local all = table.create(800000, 1) for _ = 1, ${count} do table.find(all, 1) end`;
}
