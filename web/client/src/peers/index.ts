// Peer mode: nearby browsers send each other their motion, and the server sends less.
import type { Client, EntityId, WorldTypes } from "../api.js";
import { sessionOf } from "../shell/shell.js";
import { Mesh } from "./mesh.js";

/**
 * - `connecting`: it has been introduced, and there is no link yet.
 * - `live`: it is drawn as it says.
 * - `silent`: it has a link, but has sent nothing lately that the server bears out.
 * - `overruled`: it strayed from where the server has it.
 */
export type PeerState = "connecting" | "live" | "silent" | "overruled";

export interface Peers {
  /** Whether the world has peer mode, and this runtime has WebRTC. */
  readonly isOffered: boolean;
  /**
   * Set it only once the player knows that other players will learn their IP address. Until then
   * nothing is sent to any of them. It lasts through reconnections.
   */
  isAgreed: boolean;
  /** Those to whom this player has been introduced. */
  readonly states: ReadonlyMap<EntityId, PeerState>;
}

const meshes = new WeakMap<object, Peers>();

export function peersOf<T extends WorldTypes>(client: Client<T>): Peers {
  const untyped = client as unknown as Client;
  const peers = meshes.get(client) ?? new Mesh(untyped, sessionOf(untyped));
  meshes.set(client, peers);
  return peers;
}
