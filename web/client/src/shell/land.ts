// Shows a game the streamed world that its session holds.
import type { Assets, ContentStats, Land } from "../land/api.js";
import type { Streaming } from "../land/streaming.js";
import { keyOf } from "../land/tile.js";
import type { SessionEvent } from "../session/event.js";
import type { Session } from "../session/session.js";
import type { Downloads } from "./downloads.js";
import type { Listener, Listeners } from "./listeners.js";

export function landOf(session: Session, downloads: Downloads, listeners: Listeners): Land {
  const { streaming } = session;
  const { tiling, zoning, wants } = streaming;
  return {
    tiles: tiling.shown,
    zones: zoning.shown,
    get info() {
      return tiling.ground?.info;
    },
    get regions() {
      return streaming.regions;
    },
    get isReady() {
      return session.isReady;
    },
    get stats(): ContentStats {
      return { ...downloads.counts, bytesHeld: streaming.bytesHeld };
    },
    tile: (level, x, z) => tiling.shown.get(keyOf({ level, at: [x, z] })),
    heightM(x, z) {
      const { ground } = tiling;
      if (!ground) return session.world?.terrain?.heightM(x, z);
      return ground.containing(x, z) && ground.heightM(x, z);
    },
    pending: () =>
      wants.inOrder().map(({ kind, name, blob }) => ({ kind, name, bytes: blob.bytes })),
    on: (event: SessionEvent[0], listener: Listener) => listeners.add(event, listener),
  };
}

export function assetsOf({ library }: Streaming, listeners: Listeners): Assets {
  return {
    get listed() {
      return library.listed;
    },
    acquire: (path, distanceM) => library.acquire(path, distanceM),
    on: (_, listener) => listeners.add("asset", listener),
  };
}
