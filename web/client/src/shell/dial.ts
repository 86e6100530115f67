// The steps before a hello: asking for directions, fetching the terrain and shaking hands.
import type { Transport } from "../api.js";
import { Heightfield } from "../space/terrain.js";
import { MAX_U16 } from "../wire/bits.js";
import { PROTOCOL_VERSION } from "../wire/control.js";
import * as json from "../wire/json.js";
import { PLAY_PATH } from "../wire/stream.js";
import { describe, withDeadline } from "./deadline.js";
import type { Link } from "./link.js";
import { openWebSocket } from "./websocket.js";
import { openWebTransport } from "./webtransport.js";

const TIMEOUT_MS = 10_000;
const DOWNLOAD_TIMEOUT_MS = 120_000;
/** How long UDP gets when a WebSocket could be used instead. */
const UDP_PATIENCE_MS = 3000;

/** Trying again cannot mend this. */
export class WrongVersion extends Error {}

interface Directions {
  terrainHash: string;
  udpPort: number;
  certificateHashes: Uint8Array<ArrayBuffer>[];
}

export interface Dialled {
  link: Link;
  /** Endless land has none. */
  terrain: Heightfield | undefined;
}

/** Clients in one page or process share one copy. */
let lastTerrain: WeakRef<Heightfield> | undefined;

/** Returns the address without its query or a last slash, so that a route can follow it. */
export function parseAddress(url: string): string {
  try {
    const page = /^[./]/.test(url) ? globalThis.location?.href : undefined;
    const { origin, pathname, protocol } = new URL(url, page);
    if (protocol === "http:" || protocol === "https:") return origin + pathname.replace(/\/+$/, "");
  } catch {
    // The error below says more than the parser's.
  }
  throw new Error(`"${url}" is not a server's address; it should look like http://127.0.0.1:7777`);
}

export async function dial(
  address: string,
  transport: Transport | undefined,
  signal: AbortSignal,
): Promise<Dialled> {
  const directions = await askDirections(address, signal);
  const terrain = await fetchTerrain(address, directions.terrainHash, signal);
  if (transport !== "websocket") {
    const urls = udpHosts(address).map(
      (host) => `https://${host}:${directions.udpPort}${PLAY_PATH}`,
    );
    const open = (limit: AbortSignal) =>
      openWebTransport(urls, directions.certificateHashes, limit);
    try {
      const patienceMs = transport ? TIMEOUT_MS : UDP_PATIENCE_MS;
      return { link: await withDeadline(patienceMs, signal, open), terrain };
    } catch (error) {
      if (transport) throw error;
    }
  }
  const url = address.replace(/^http/, "ws") + PLAY_PATH;
  const link = await withDeadline(TIMEOUT_MS, signal, (limit) => openWebSocket(url, limit));
  return { link, terrain };
}

/** A browser may take `localhost` for ::1, where a server that listens on IPv4 is not. */
function udpHosts(address: string): string[] {
  const { hostname } = new URL(address);
  return hostname === "localhost" ? ["127.0.0.1", hostname] : [hostname];
}

async function askDirections(address: string, signal: AbortSignal): Promise<Directions> {
  const bytes = await get(`${address}/connect`, "no-store", TIMEOUT_MS, signal);
  try {
    const answer = json.object(json.parse(bytes));
    const theirs = json.whole(answer.protocol);
    if (theirs !== PROTOCOL_VERSION) {
      throw new WrongVersion(
        `the client speaks protocol ${PROTOCOL_VERSION} and the server protocol ${theirs}`,
      );
    }
    return {
      terrainHash: json.text(answer.terrain),
      udpPort: json.whole(answer.udp_port, 0, MAX_U16),
      certificateHashes: json.list(answer.certificate_hashes, json.text).map(fromHex),
    };
  } catch (error) {
    throw error instanceof WrongVersion ? error : new Error(`${address} is not a Throng server`);
  }
}

export async function fetchTerrain(
  address: string,
  hash: string,
  signal: AbortSignal,
): Promise<Heightfield | undefined> {
  if (hash === "") return undefined;
  const known = lastTerrain?.deref();
  if (known?.hash === hash) return known;
  const url = `${address}/terrain/${encodeURIComponent(hash)}`;
  const terrain = new Heightfield(await get(url, "default", DOWNLOAD_TIMEOUT_MS, signal), hash);
  lastTerrain = new WeakRef(terrain);
  return terrain;
}

async function get(
  url: string,
  cache: RequestCache,
  limitMs: number,
  outer: AbortSignal,
): Promise<Uint8Array> {
  try {
    return await withDeadline(limitMs, outer, async (signal) => {
      const response = await fetch(url, { cache, signal });
      if (!response.ok) throw new Error(`HTTP status ${response.status}`);
      return new Uint8Array(await response.arrayBuffer());
    });
  } catch (error) {
    throw new Error(`${url}: ${describe(error)}`);
  }
}

function fromHex(hex: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}
