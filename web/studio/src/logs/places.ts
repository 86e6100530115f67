// Finds the places in scripts that a line of the log names.

const PLACE = /((?:[\w.-]+\/)*[\w.-]+\.luau):(\d+)/g;

export interface Place {
  file: string;
  line: number;
}

/** The whole text, in pieces. */
export function splitAtPlaces(text: string): (string | Place)[] {
  const pieces: (string | Place)[] = [];
  let done = 0;
  for (const { 0: whole, 1: file, 2: line, index } of text.matchAll(PLACE)) {
    pieces.push(text.slice(done, index), { file, line: Number(line) });
    done = index + whole.length;
  }
  return [...pieces, text.slice(done)].filter((piece) => piece !== "");
}
