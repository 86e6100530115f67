// The limits on a script's HTTP requests, which go to a host that the test serves.
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { text, times } from "./bounds.js";
import { serve } from "./capped.js";
import { listen } from "./listening.js";
import { join, logOf, PATIENCE } from "./visitor.js";

const script = (host: string) => `local world = require("@throng")
local size = world.field.int(0, 99999)
local Avatar = world.prefab("Avatar", { body = "avatar" })
local Ask = world.action("Ask", { count = size, head = size, body = size, answer = size }, { per_second = 60 })
local Told = world.event("Told", { status = size, bytes = size, start = world.field.text(80) })
Avatar:on(Ask, function(self, ask)
  local url = "http://${host}/" .. ask.answer .. "?"
  for _ = 1, ask.count do
    self:fetch({ url = url .. string.rep("a", ask.head - #url), body = string.rep("a", ask.body) })
  end
end)
Avatar:on(world.Fetched, function(self, it)
  self:tell(Told, { status = it.status, bytes = #it.body, start = it.body:sub(1, 80) })
end)`;

/** The host answers with as many bytes as the path says. */
async function setUp() {
  const server = createServer((request, response) => {
    request.resume().on("end", () => response.end(text(parseInt(request.url!.slice(1)))));
  });
  const host = await listen(server);
  const world = {
    "world.toml": `[scripts]\nfetch_hosts = ["${host}"]`,
    "scripts/a.luau": script(host),
  };
  // Each request under way has a thread, and 64 of them take the process to about 600 MB of data.
  const url = await serve(world, { memoryMib: 1024 });
  const [client, told] = [await join(url), [] as object[]];
  client.onEvent("Told", (fields) => told.push(fields));
  const ask = (sizes: object) =>
    client.act("Ask", { count: 1, head: 100, body: 0, answer: 1, ...sizes });
  return { url, ask, told };
}

test.for([
  { size: "count", limit: 64, answers: 64, cause: "64 requests are under way" },
  { size: "head", limit: 8000, answers: 1, cause: "8000 bytes of address and headers" },
  { size: "body", limit: 60_000, answers: 1, cause: "60000 of body" },
])("a request's $size: $limit", async ({ size, limit, answers, cause }) => {
  const { url, ask, told } = await setUp();
  expect(await ask({ [size]: limit + 1 })).toMatchObject({ reason: "fault" });
  await expect.poll(() => logOf(url), PATIENCE).toContainEqual(expect.stringContaining(cause));
  expect(await ask({ [size]: limit })).toMatchObject({ ok: true });
  await expect.poll(() => told, PATIENCE).toMatchObject(times(answers, () => ({ status: 200 })));
});

test.for([
  { answer: 60_000, fields: { status: 200, bytes: 60_000 } },
  { answer: 60_001, fields: { status: 0, start: expect.stringContaining("over 60000 bytes") } },
])("an answer of $answer bytes has the status $fields.status", async ({ answer, fields }) => {
  const { ask, told } = await setUp();
  await ask({ answer });
  await expect.poll(() => told, PATIENCE).toMatchObject([fields]);
});
