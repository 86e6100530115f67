// The limits of HTTP and of accounts, on a real server.
import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { text } from "./bounds.js";
import { run, serve, worldOf } from "./capped.js";
import { type Answer, bearing, call, join, PATIENCE } from "./visitor.js";

const SECRET = text(32);
const WORLD = {
  // As if behind a proxy, since loopback itself is exempt from the limits on an address.
  "world.toml": '[accounts]\njwt_key = "secret"\n[network]\ntrusted_proxies = ["127.0.0.1"]',
  "items/a.toml": "[item.gem]",
  secret: SECRET,
};

const from = (host: number) => ({ "x-forwarded-for": `192.0.2.${host}` });

function refused(status: number, cause: string) {
  return { status, text: expect.stringContaining(cause) };
}

function presentJwt(url: string, claims: object, lifeS = 3600): Promise<Answer> {
  const exp = Math.floor(Date.now() / 1000) + lifeS;
  const signed = [{ alg: "HS256" }, { exp, ...claims }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const signature = createHmac("sha256", SECRET).update(signed).digest("base64url");
  return call(`${url}/api/login`, { jwt: `${signed}.${signature}` });
}

async function logIn(url: string, name: string, role = "player", lifeS?: number): Promise<string> {
  return JSON.parse((await presentJwt(url, { sub: name, name, role }, lifeS)).text).login;
}

/** A slow machine earns more attempts as it goes, so the most that is right follows the clock. */
async function expectAllowance(
  burst: number,
  everyS: number,
  attempt: (count: number) => Promise<Answer>,
) {
  const beganMs = performance.now();
  for (let count = 1; ; count++) {
    if ((await attempt(count)).status === 429) return expect(count).toBeGreaterThan(burst);
    expect(count).toBeLessThanOrEqual(burst + (performance.now() - beganMs) / 1000 / everyS);
  }
}

test("headers of 31 KiB are read and of 64 KiB are not, and a body has 16 KiB", async () => {
  const url = await serve({});
  const withHeader = (bytes: number) => call(`${url}/healthz`, undefined, { filler: text(bytes) });
  expect((await withHeader(31 * 1024)).status).toBe(200);
  expect((await withHeader(64 * 1024)).status).toBe(431);

  const register = (bytes: number) =>
    call(`${url}/api/register`, '{"name":"Ada","password":"password"}'.padEnd(bytes));
  expect(await register(16 * 1024 + 1)).toEqual(refused(413, "at most 16384 bytes"));
  expect((await register(16 * 1024)).status).toBe(200);
});

test("a name has 3 to 24 characters, and a password 8 to 256 bytes", async () => {
  const url = await serve({});
  const register = (name: number, password: number) =>
    call(`${url}/api/register`, { name: text(name), password: text(password) });
  for (const name of [2, 25]) expect(await register(name, 8)).toEqual(refused(400, "3 to 24"));
  for (const password of [7, 257])
    expect(await register(3, password)).toEqual(refused(400, "8 to 256"));
  expect((await register(3, 8)).status).toBe(200);
  expect((await register(24, 256)).status).toBe(200);
});

test("attempts are limited by address, by name and address, and by name", async () => {
  const url = await serve(WORLD);
  const guess = (name: string, host: number) =>
    call(`${url}/api/login`, { name, password: "a wrong guess" }, from(host));
  await expectAllowance(20, 3, () =>
    call(`${url}/api/register`, { name: "", password: "" }, from(254)),
  );
  await expectAllowance(5, 60, () => guess("Ada", 253));
  await expectAllowance(100, 6, (count) => guess("Bob", count));
});

test("a player has 5 exports", async () => {
  const url = await serve(WORLD);
  const ada = bearing(await logIn(url, "Ada"));
  await expectAllowance(5, 60, () => call(`${url}/api/accounts/me/export`, undefined, ada));
});

test("a 21st login revokes the first to end", async () => {
  const url = await serve(WORLD);
  const statusOf = async (login: string) =>
    (await call(`${url}/api/accounts/me`, undefined, bearing(login))).status;
  const [oldest, shortest] = [await logIn(url, "Ada"), await logIn(url, "Ada", "player", 600)];
  for (let count = 3; count <= 20; count++) await logIn(url, "Ada");
  expect(await statusOf(shortest)).toBe(200);
  await logIn(url, "Ada");
  expect([await statusOf(oldest), await statusOf(shortest)]).toEqual([200, 401]);
});

test("a JWT's subject has 255 bytes, and its secret at least 32", async () => {
  const url = await serve(WORLD);
  expect((await presentJwt(url, { sub: text(255) })).status).toBe(200);
  expect(await presentJwt(url, { sub: text(256) })).toEqual(refused(401, "1 to 255 bytes"));

  const weak = await run(worldOf({ ...WORLD, secret: text(31) }), "run --listen 127.0.0.1:0");
  expect(weak).toMatchObject({ status: 1, said: expect.stringContaining("at least 32 bytes") });
});

test("a reason is cut at 200 bytes and a grant's text at 500, and its key has 200", async () => {
  const url = await serve(WORLD);
  const admin = bearing(await logIn(url, "Root", "admin"));
  const ada = await join(url, { login: await logIn(url, "Ada") });
  const toAda = (route: string, body: object) =>
    call(`${url}/api/accounts/Ada/${route}`, body, admin);

  expect((await toAda("mute", { reason: text(201) })).status).toBe(200);
  await expect.poll(() => ada.views.account?.reason, PATIENCE).toBe(text(200));

  const grant = (keyBytes: number) =>
    toAda("grants", { key: text(keyBytes), items: { gem: 1 }, text: text(501) });
  expect(await grant(201)).toEqual(refused(400, "1 to 200 bytes"));
  expect((await grant(200)).status).toBe(200);
  await expect.poll(() => ada.views.mail?.map((mail) => mail.text), PATIENCE).toEqual([text(500)]);
});
