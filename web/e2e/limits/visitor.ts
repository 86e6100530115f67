// Calls a server's routes, and joins it as a player.
import { onTestFinished } from "vitest";
import { type Client, connect, type Options } from "../../client/src/index.js";
import type { LogLine } from "../../studio/src/api/live.js";
import { STUDIO_KEY } from "./capped.js";

export interface Answer {
  status: number;
  text: string;
}

/** With no body it is a GET. */
export async function call(url: string, body?: string | object, headers = {}): Promise<Answer> {
  const isRaw = typeof body === "string" || body instanceof Blob;
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(url, { method, headers, body: isRaw ? body : JSON.stringify(body) });
  return { status: response.status, text: await response.text() };
}

export function bearing(login: string): object {
  return { authorization: `Bearer ${login}` };
}

export function callStudio(url: string, route: string, body: string | object): Promise<Answer> {
  return call(`${url}/studio/api/${route}`, body, bearing(STUDIO_KEY));
}

export async function logOf(url: string): Promise<string[]> {
  const { text } = await callStudio(url, "logs", { after: {} });
  return (JSON.parse(text).lines as LogLine[]).map((line) => line.text);
}

/** The name is without `throng_`. */
export async function metricOf(url: string, name: string): Promise<number> {
  const { text } = await call(`${url}/metrics`);
  return Number(new RegExp(`^throng_${name} (.+)$`, "m").exec(text)?.[1]);
}

export function visit(url: string, options: Options = {}): Client {
  const client = connect(url, options);
  onTestFinished(() => client.close());
  return client;
}

export async function join(url: string, options: Options = {}): Promise<Client> {
  const client = visit(url, options);
  await client.ready();
  return client;
}

/** For `expect.poll`: long enough for a machine that is busy. */
export const PATIENCE = { timeout: 30_000 };
