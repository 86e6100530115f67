// Holds the page's client, and replaces it when the player rejoins or becomes someone else.
import { Accounts, type Client, type CloseReason, connect } from "@throng/client";
import type { Address } from "./address.js";
import type { Identity } from "./identity/identity.js";
import { allowsTelemetry } from "./telemetry/consent.js";

declare global {
  interface Window {
    /** The current client, for the console and for tests. */
    throng: Client;
  }
}

export class Connection {
  client: Client;
  private readonly watchers: ((client: Client) => void)[] = [];
  private readonly refusedLogins = new Set<string | undefined>();
  /** A hello may be on its way with an older login, which the server has revoked. */
  private hasNewerLogin = false;

  constructor(
    private readonly address: Address,
    private readonly identity: Identity,
  ) {
    this.client = this.join(address.serverUrl);
  }

  /** The HTTP API, as the player. */
  get accounts(): Accounts {
    return new Accounts(this.client.url, this.identity.login);
  }

  /** Calls `watch` with the current client, and with each later one. */
  eachClient(watch: (client: Client) => void): void {
    this.watchers.push(watch);
    watch(this.client);
  }

  /** Calls `watch` whenever the player gets into the world, and after each reload of it. */
  eachWorld(watch: (client: Client) => void): void {
    this.eachClient((client) => {
      const tell = () => client.status.state === "playing" && watch(client);
      client.on("status", tell);
      client.on("reload", tell);
    });
  }

  rejoin(): void {
    this.client = this.join(this.client.url);
    for (const watch of this.watchers) watch(this.client);
  }

  /** Leaves, and joins as the holder of `login`, or without one as a guest. */
  become(login: string | undefined): void {
    const left = this.client;
    left.close();
    this.identity.setToken(undefined);
    this.identity.setLogin(left.world?.name, login);
    this.rejoin();
  }

  /** Plays on as the same player, who has been given a new login. */
  renew(login: string | undefined): void {
    this.identity.setLogin(this.client.world?.name, login);
    this.client.login = login;
    this.hasNewerLogin = true;
    if (this.client.status.state === "closed") this.rejoin();
  }

  private join(url: string): Client {
    const { transport } = this.address;
    const { name, login, token } = this.identity;
    const client = connect(url, { name, login, token, transport, telemetry: allowsTelemetry() });
    client.on("status", (status) => {
      if (client !== this.client) return;
      if (status.state === "playing") this.handleWelcome(client);
      if (status.state === "closed") this.handleClosing(status.reason);
    });
    this.hasNewerLogin = false;
    window.throng = client;
    return client;
  }

  private handleWelcome({ world, login, token }: Client): void {
    const { identity } = this;
    const known = world && identity.loginFor(world.name);
    // The login was another world's, so this one made a new guest of a player that it knows.
    const isMistaken = known && login !== identity.login && known !== identity.login;
    if (isMistaken && !this.refusedLogins.has(known)) return this.become(known);
    identity.setLogin(world?.name, login);
    identity.setToken(token);
  }

  private handleClosing(reason: CloseReason): void {
    // Keeping the token would take the avatar back from where it went.
    if (reason === "replaced") this.identity.setToken(undefined);
    if (reason !== "login") return;
    if (this.hasNewerLogin) this.rejoin();
    else this.refusedLogins.add(this.identity.login);
  }
}
