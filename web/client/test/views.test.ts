// Logins, views and the catalogue, in virtual time against a mock server.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type Client, connect, type Options } from "../src/index.js";
import { CONTROL } from "../src/wire/stream.js";
import * as mock from "./mock-world.js";
import { ADDRESS, MockServer } from "./mock.js";

let server: MockServer;

beforeEach(() => {
  vi.useFakeTimers();
  server = new MockServer();
});

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

async function join(options: Options = {}): Promise<Client> {
  const client = connect(ADDRESS, options);
  await vi.advanceTimersByTimeAsync(1000);
  return client;
}

async function reconnect(): Promise<void> {
  server.peer.drop();
  await vi.advanceTimersByTimeAsync(1000);
}

function tell(control: Uint8Array): void {
  server.peer.send(CONTROL, control);
}

test("a new guest keeps the login of its welcome, and says it in every later hello", async () => {
  server.newLogin = "given";
  const client = await join();
  expect(server.peer.hello).not.toHaveProperty("login");
  server.newLogin = null;
  await reconnect();
  await reconnect();
  expect([client.login, server.peer.hello?.login]).toEqual(["given", "given"]);
});

test("a login from the options is sent until another is set", async () => {
  const client = await join({ login: "first" });
  client.login = "second";
  await reconnect();
  expect(server.peers.map(({ hello }) => hello?.login)).toEqual(["first", "second"]);
});

test.each(["login", "banned", "kicked"])("closing with %s is for good", async (reason) => {
  const client = await join();
  tell(mock.jsonControl(3, { reason, detail: "no" }));
  await vi.advanceTimersByTimeAsync(10_000);
  expect(client.status).toEqual({ state: "closed", reason, detail: "no" });
  expect(server.peers).toHaveLength(1);
});

test("a view replaces the last of its name, and null removes it", async () => {
  const client = await join();
  const [names, bags]: unknown[][] = [[], []];
  client.on("view", (name) => names.push(name));
  client.onView("bag", (bag) => bags.push(bag));
  for (const bag of [{ slots: 1 }, { slots: 2 }, null]) tell(mock.view("bag", bag));
  tell(mock.view("mail", []));
  expect(names).toEqual(["bag", "bag", "bag", "mail"]);
  expect(bags).toEqual([{ slots: 1 }, { slots: 2 }, undefined]);
  expect(client.views).toStrictEqual({ mail: [] });
});

test("a welcome forgets the views, and says so", async () => {
  const client = await join();
  tell(mock.view("mail", []));
  const heard = vi.fn();
  client.onView("mail", heard);
  await reconnect();
  expect(client.views).toStrictEqual({});
  expect(heard.mock.calls).toEqual([[undefined]]);
});

test("views are not counted in receipts", async () => {
  await join();
  for (let sent = 0; sent < 40; sent++) tell(mock.view("mail", []));
  await vi.advanceTimersByTimeAsync(1000);
  expect(server.peer.controls).toEqual([]);
});

test("an action that cannot be saved is refused as unsaved", async () => {
  const outcome = (await join()).act("Say", { text: "" });
  tell(Uint8Array.of(5, 0, 9));
  expect(await outcome).toMatchObject({ ok: false, reason: "unsaved" });
});

test("an action whose sim was lost is refused as lost", async () => {
  const outcome = (await join()).act("Say", { text: "" });
  tell(Uint8Array.of(5, 0, 10));
  expect(await outcome).toMatchObject({ ok: false, reason: "lost" });
});

test("a catalogue comes with the world, by name and without its nulls", async () => {
  const client = await join();
  expect(client.world?.catalogue).toBeUndefined();
  const axe = { label: "Axe", stack: 1, bulk: 2, roles: ["chopper"], quality: 50, durability: 30 };
  const unset = { description: null, icon: null, colour: null, use: null };
  const recipe = { makes: "axe", count: 1, station: "bench", seconds: 5 };
  const catalogue = {
    items: { axe: { ...axe, ...unset, repair: { edge: 1 } } },
    recipes: { axe: { ...recipe, needs: { edge: 2 }, tool: null } },
    stations: { Bench: "bench" },
  };
  tell(mock.world({ catalogue }));
  expect(client.world?.catalogue).toEqual({
    items: new Map([["axe", { ...axe, repair: new Map([["edge", 1]]) }]]),
    recipes: new Map([["axe", { ...recipe, needs: new Map([["edge", 2]]) }]]),
    stations: new Map([["Bench", "bench"]]),
  });
});
