// Lobbies, with clients in Node against the real server.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type Client, connect, type Lobbies, lobbyOf } from "../src/index.js";
import { serve, type Server } from "./server.js";
import { Yard } from "./yard.js";

const IMPORT = 'local world = require("@throng")';

let yard: Yard;
let server: Server;
const clients: Client[] = [];

beforeEach(async () => {
  yard = new Yard();
  yard.editScript(IMPORT, `${IMPORT}\nworld.lobby("Duel", { max_players = 2 })`);
  server = await serve(yard.folder, ["--set", "world.max_instances=2"]);
});

afterEach(async () => {
  clients.splice(0).forEach((client) => client.close());
  await server?.stop();
  yard.remove();
});

function soon<T>(read: () => T) {
  return expect.poll(read, { timeout: 20_000 });
}

async function join(name: string): Promise<Client> {
  const client = connect(server.url, { name });
  clients.push(client);
  await soon(() => client.views.lobby?.lobbies).toHaveLength(1);
  return client;
}

test("a player opens an instance, another joins it, and a third finds it full", async () => {
  const [ada, bob, eve] = [await join("Ada"), await join("Bob"), await join("Eve")];
  const sees = (watcher: Client, other: Client) => watcher.entities.has(other.avatar!);
  await soon(() => sees(eve, ada)).toBe(true);

  expect(await lobbyOf(ada).open("Duel")).toMatchObject({ ok: true });
  await soon(() => ada.views.lobby?.within).toMatchObject({ lobby: "Duel", players: 1 });
  const { id } = ada.views.lobby!.within!;
  expect(await lobbyOf(bob).join(id)).toMatchObject({ ok: true });
  expect(await lobbyOf(eve).join(id)).toMatchObject({ ok: false, detail: "that is full" });
  await soon(() => bob.views.lobby?.within?.id).toBe(id);
  await soon(() => [sees(ada, bob), sees(ada, eve), sees(eve, ada)]).toEqual([true, false, false]);

  await lobbyOf(ada).leave();
  await soon(() => [sees(ada, bob), sees(ada, eve), sees(eve, ada)]).toEqual([false, true, true]);
  expect(clients.map(({ stats }) => stats.disconnects)).toEqual([0, 0, 0]);
});

test("a watcher hears of other players' instances until it stops", async () => {
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  const heard = vi.fn<(view: Lobbies | undefined) => void>();
  const stop = lobbyOf(bob).watch(heard);

  await lobbyOf(ada).queue("Duel");
  await soon(() => heard.mock.lastCall?.[0]?.instances).toMatchObject([{ players: 1 }]);

  stop();
  heard.mockClear();
  await lobbyOf(ada).leave();
  await soon(() => ada.views.lobby?.within).toBeNull();
  await lobbyOf(bob).list();
  await soon(() => bob.views.lobby?.instances.some(({ players }) => players > 0)).toBe(false);
  expect(heard).not.toHaveBeenCalled();
});
