// A world's HTTP API for accounts, which needs no connection to the world.
import { describe, withDeadline } from "./shell/deadline.js";
import { parseAddress } from "./shell/dial.js";
import type { Account } from "./views.js";

const TIMEOUT_MS = 30_000;

/** Its message is a sentence for the player. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  /** The status is HTTP's, or 0 if no answer came. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** Each method rejects with an {@link ApiError}, and then leaves {@link Accounts.login} as it was. */
export class Accounts {
  readonly #address: string;

  constructor(
    url: string,
    /** Sent with each call, and replaced by those that give a new one. Pass it to `connect`. */
    public login?: string,
  ) {
    this.#address = parseAddress(url);
  }

  /** With a guest's login, that guest becomes the account. */
  register(name: string, password: string): Promise<Account> {
    return this.#enter("register", { name, password });
  }

  logIn(name: string, password: string): Promise<Account> {
    return this.#enter("login", { name, password });
  }

  /** With a guest's login, a first login keeps what the guest has. */
  logInWithJwt(jwt: string): Promise<Account> {
    return this.#enter("login", { jwt });
  }

  async logOut({ everywhere = false } = {}): Promise<void> {
    await this.call("POST", "logout", { everywhere });
    this.login = undefined;
  }

  /** Revokes all of the account's logins, and takes a new one. */
  async changePassword(old: string, password: string): Promise<void> {
    await this.#enter("password", { old, password });
  }

  /** Any route under `/api/`, such as `"accounts/me/export"`. Nothing checks the answer's type. */
  async call<Answer = unknown>(
    method: "GET" | "POST" | "DELETE",
    route: string,
    body?: object,
  ): Promise<Answer> {
    const { ok, status, text } = await this.#send(method, route, body);
    const answer = parse(text);
    if (ok && (answer !== undefined || text === "")) return answer as Answer;
    const { error } = (answer ?? {}) as { error?: unknown };
    const cause = typeof error === "string" ? error : `unexpected answer with status ${status}`;
    throw new ApiError(cause, status);
  }

  async #enter(route: string, body: object): Promise<Account> {
    const answer = await this.call<{ login: string; account: Account }>("POST", route, body);
    this.login = answer.login;
    return answer.account;
  }

  async #send(method: string, route: string, body: object | undefined) {
    const headers = {
      ...(body && { "Content-Type": "application/json" }),
      ...(this.login && { Authorization: `Bearer ${this.login}` }),
    };
    try {
      return await withDeadline(TIMEOUT_MS, new AbortController().signal, async (signal) => {
        const request = { method, headers, body: body && JSON.stringify(body), signal };
        const response = await fetch(`${this.#address}/api/${route}`, request);
        return { ok: response.ok, status: response.status, text: await response.text() };
      });
    } catch (error) {
      throw new ApiError(`cannot reach the server: ${describe(error)}`, 0);
    }
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
