// The Throng client for browsers and Node.
import type { Client, Options, WorldTypes } from "./api.js";
import { Shell } from "./shell/shell.js";

export { Accounts, ApiError } from "./accounts.js";
export type * from "./api.js";
export type * from "./declarations.js";
export type * from "./land/api.js";
export { type LobbyControls, lobbyOf } from "./lobby.js";
export type * from "./views.js";

/**
 * Starts connecting to the `http://` or `https://` address that `throng run` prints, and throws
 * if `url` is not one.
 *
 * If the first attempt fails the status becomes `closed`. Once the client has played, it
 * reconnects for as long as it takes, and in a cluster tries each gateway in turn.
 *
 * `T` is the `World` that `throng types` writes. Nothing checks it against the server.
 */
export function connect<T extends WorldTypes = WorldTypes>(
  url: string,
  options: Options = {},
): Client<T> {
  return new Shell(url, options) as Client as Client<T>;
}
