// Asks the server: calls, downloads and uploads, typed by their route.
import type { Failure, Problem } from "../api/values.js";
import type { Downloads, Routes, Uploads } from "../api/routes.js";
import { session, signOut } from "./session.js";

export type Route = keyof Routes;
export type Question<R extends Route> = Routes[R][0];
export type Answer<R extends Route> = Routes[R][1];

/** Its message is a sentence for the user. */
export class Refusal extends Error {
  constructor(
    message: string,
    /** HTTP's, or 0 if no answer came. */
    readonly status: number,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}

export async function call<R extends Route>(
  route: R,
  question: Question<R>,
  signal?: AbortSignal,
): Promise<Answer<R>> {
  return (await post(route, JSON.stringify(question), signal)).json();
}

export async function fetchFile<R extends keyof Downloads>(
  route: R,
  question: Downloads[R],
  signal?: AbortSignal,
): Promise<Blob> {
  return (await post(route, JSON.stringify(question), signal)).blob();
}

/** Has the browser save the answer as a file called `name`. */
export async function download<R extends keyof Downloads>(
  route: R,
  question: Downloads[R],
  name: string,
): Promise<void> {
  saveFile(await fetchFile(route, question), name);
}

export async function upload<R extends keyof Uploads>(
  route: R,
  name: string,
  file: Blob,
): Promise<Uploads[R]> {
  return (await post(`${route}/${encodeURIComponent(name)}`, file)).json();
}

export function saveFile(file: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Gives the login of an account. */
export async function logIn(name: string, password: string): Promise<string> {
  const response = await send("/api/login", null, JSON.stringify({ name, password }));
  return ((await response.json()) as { login: string }).login;
}

/** Revokes a login. The server refuses this for the link's key, which has nothing to revoke. */
export async function logOut(login: string): Promise<void> {
  await send("/api/logout", login, "{}").catch(() => undefined);
}

export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  return new Refusal(error instanceof Error ? error.message : String(error), 0);
}

async function post(route: string, body: string | Blob, signal?: AbortSignal): Promise<Response> {
  const { secret } = session.value;
  try {
    return await send(`/studio/api/${route}`, secret, body, signal);
  } catch (error) {
    if (asRefusal(error).status === 401 && secret && session.value.secret === secret) {
      signOut("That sign-in is no longer valid. Sign in again.");
    }
    throw error;
  }
}

async function send(
  path: string,
  secret: string | null,
  body: string | Blob,
  signal?: AbortSignal,
): Promise<Response> {
  const headers = {
    "Content-Type": typeof body === "string" ? "application/json" : "application/octet-stream",
    ...(secret && { Authorization: `Bearer ${secret}` }),
  };
  const response = await fetch(path, { method: "POST", headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Refusal("The server cannot be reached.", 0);
  });
  if (response.ok) return response;
  const failure = (await response.json().catch(() => null)) as Partial<Failure> | null;
  const cause = failure?.error ?? `the server answered with the status ${response.status}`;
  throw new Refusal(asSentence(cause), response.status, failure?.problems);
}

function asSentence(cause: string): string {
  return cause.charAt(0).toUpperCase() + cause.slice(1) + (/[\w`)]$/.test(cause) ? "." : "");
}
