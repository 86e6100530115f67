// The hash that names content: the first 16 bytes of BLAKE3.

const BLOCK_BYTES = 64;
const CHUNK_BYTES = 1024;
const [CHUNK_START, CHUNK_END, PARENT, ROOT] = [1, 2, 4, 8];
const ROUNDS = 7;
const IV = Int32Array.of(
  ...[0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a],
  ...[0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19],
);
const PERMUTATION = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];
/** The block's word for each step of each round. */
const SCHEDULE = Uint8Array.from({ length: 16 * ROUNDS }, (_, step) => {
  let word = step % 16;
  for (let round = step >> 4; round > 0; round--) word = PERMUTATION[word];
  return word;
});

const state = new Int32Array(16);
const block = new Int32Array(16);

/** As 32 hex digits. */
export function hashOf(bytes: Uint8Array): string {
  const digest = new Uint8Array(hashTree(bytes, 0, ROOT).buffer, 0, 16);
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function hashTree(bytes: Uint8Array, firstChunk: number, flags: number): Int32Array {
  if (bytes.length <= CHUNK_BYTES) return hashChunk(bytes, firstChunk, flags);
  const leftChunks = 2 ** (31 - Math.clz32((bytes.length - 1) / CHUNK_BYTES));
  const left = hashTree(bytes.subarray(0, leftChunks * CHUNK_BYTES), firstChunk, 0);
  const right = hashTree(bytes.subarray(leftChunks * CHUNK_BYTES), firstChunk + leftChunks, 0);
  block.set(left);
  block.set(right, 8);
  left.set(IV);
  compress(left, 0, BLOCK_BYTES, PARENT | flags);
  return left;
}

function hashChunk(bytes: Uint8Array, chunk: number, lastFlags: number): Int32Array {
  const chain = IV.slice();
  for (let start = 0; start === 0 || start < bytes.length; start += BLOCK_BYTES) {
    const length = Math.min(bytes.length - start, BLOCK_BYTES);
    block.fill(0);
    for (let at = 0; at < length; at++) block[at >> 2] |= bytes[start + at] << (8 * (at & 3));
    const isLast = start + length === bytes.length;
    const flags = (start === 0 ? CHUNK_START : 0) | (isLast ? CHUNK_END | lastFlags : 0);
    compress(chain, chunk, length, flags);
  }
  return chain;
}

/** Takes `block` into `chain`. */
function compress(chain: Int32Array, chunk: number, length: number, flags: number): void {
  for (let at = 0; at < 12; at++) state[at] = at < 8 ? chain[at] : IV[at - 8];
  state[12] = chunk;
  state[13] = 0;
  state[14] = length;
  state[15] = flags;
  for (let step = 0; step < SCHEDULE.length; step += 16) {
    mix(0, 4, 8, 12, step);
    mix(1, 5, 9, 13, step + 2);
    mix(2, 6, 10, 14, step + 4);
    mix(3, 7, 11, 15, step + 6);
    mix(0, 5, 10, 15, step + 8);
    mix(1, 6, 11, 12, step + 10);
    mix(2, 7, 8, 13, step + 12);
    mix(3, 4, 9, 14, step + 14);
  }
  for (let at = 0; at < 8; at++) chain[at] = state[at] ^ state[at + 8];
}

function mix(first: number, second: number, third: number, fourth: number, step: number): void {
  const a = (state[first] + state[second] + block[SCHEDULE[step]]) | 0;
  const d = rotate(state[fourth] ^ a, 16);
  const c = (state[third] + d) | 0;
  const b = rotate(state[second] ^ c, 12);
  state[first] = a + b + block[SCHEDULE[step + 1]];
  state[fourth] = rotate(d ^ state[first], 8);
  state[third] = c + state[fourth];
  state[second] = rotate(b ^ state[third], 7);
}

function rotate(word: number, bits: number): number {
  return (word >>> bits) | (word << (32 - bits));
}
