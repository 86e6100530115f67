// Runs the command lines of the files in deploy/ with the real binary, PostgreSQL and NATS.
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { BINARY } from "../client/test/server.js";
import { blocksOf } from "../docs/pages.js";
import { eventually } from "./browser.js";
import { Hosts, PATH, stop } from "./hosts.js";

type Variables = Record<string, string>;

interface Service {
  image: string;
  command: string;
  environment: Variables;
  healthcheck: { test: string };
  ports?: string[];
  volumes: (string | { source: string; target: string })[];
}

const dockerfile = read("Dockerfile").replaceAll("\\\n", "");
const imageVariables = variablesIn(find(dockerfile, /^ENV (.*)/m));

test("the image's command serves a world, and its health check tells when", async () => {
  const hosts = new Hosts(["throng"]);
  const mounts = {
    "/world": newWorld(hosts),
    [find(dockerfile, /^VOLUME (.*)/m)]: hosts.folder("data"),
  };
  expect(isHealthy(hosts, "throng")).toBe(false);

  const server = startThrong(hosts, "throng", JSON.parse(find(dockerfile, /^CMD (.*)/m)), mounts);

  await eventually(() => isHealthy(hosts, "throng")).toBe(true);
  await playThrough(hosts, "throng", find(dockerfile, /^EXPOSE (.*)/m).split(" "));
  expect(await stop(server, "SIGTERM")).toBe(0);
});

test("the unit serves a world with the manual's settings, and writes only its state", async () => {
  const unit = read("throng.service");
  const hosts = new Hosts(["throng"]);
  const [world, state] = [newWorld(hosts), hosts.folder("state")];
  const files = readdirSync(world, { recursive: true });
  const settings = sample(find(unit, /^EnvironmentFile=-(.*)/m));
  const variables = {
    ...variablesIn(find(unit, /^Environment=(.*)/m).replaceAll(" ", "\n")),
    ...settings,
  };
  const args = find(unit, /^ExecStart=\S+ (.*)/m).replace(
    /\$\{?(\w+)\}?/g,
    (_, name) => variables[name],
  );
  const mounts = {
    "/srv/throng": world,
    [`/var/lib/${find(unit, /^StateDirectory=(.*)/m)}`]: state,
  };

  const server = startThrong(hosts, "throng", args.trim().split(" "), mounts, variables);

  const url = hosts.seenFrom("throng", `http://${variables.LISTEN}`);
  await eventually(() => statusOf(`${url}/healthz`)).toBe(200);
  await expectKeyToOpenStudio(url, settings.THRONG_STUDIO_KEY);
  expect(await stop(server, "SIGTERM")).toBe(0);
  expect(readdirSync(world, { recursive: true })).toEqual(files);
  expect(readdirSync(state)).not.toEqual([]);
});

test("Compose's services make a cluster whose metrics fill the dashboard", async () => {
  const hosts = new Hosts(Object.keys(parse(read("compose.yaml")).services));
  const settings = { ...sample("deploy/.env"), WORLD: newWorld(hosts) } as Variables;
  const services = servicesWith(settings);
  const nodes = Object.entries(services).filter(([, { image }]) => image === "throng");
  const gateways = nodes.filter(([, { ports }]) => ports);
  await startStoreAndBus(hosts, services);

  const servers = nodes.map(([name, node]) =>
    startThrong(hosts, name, node.command.split(/\s+/), mountsOf(hosts, node), node.environment),
  );

  for (const [name, { environment }] of nodes) {
    await eventually(() => isHealthy(hosts, name, environment)).toBe(true);
  }
  const published = ({ ports }: Service) =>
    ports!.map((port) => find(port, /^(\d+):\1\//) + port.slice(-4));
  const urls = await Promise.all(
    gateways.map(([name, node]) => playThrough(hosts, name, published(node))),
  );
  await eventually(() => rolesAt(urls[0])).toEqual({ sims: 2, advertised: urls });
  await expectKeyToOpenStudio(urls[1], settings.THRONG_STUDIO_KEY);

  const [job] = parse(read("prometheus.yaml")).scrape_configs;
  const targets: string[] = job.static_configs[0].targets;
  expect(targets.map((target) => target.split(":")[0])).toEqual(nodes.map(([name]) => name));
  const pages = targets.map(async (target) =>
    (await fetch(hosts.seenFrom("prometheus", `http://${target}${job.metrics_path}`))).text(),
  );
  expectDashboardToFind(job.job_name, (await Promise.all(pages)).join(""));

  const endings = await Promise.all(servers.map((server) => stop(server, "SIGTERM")));
  expect(endings).toEqual([0, 0, 0, 0]);
});

async function startStoreAndBus(hosts: Hosts, { postgres, nats }: Record<string, Service>) {
  const { POSTGRES_USER, POSTGRES_PASSWORD } = postgres.environment;
  hosts.startPostgres("postgres", POSTGRES_USER, POSTGRES_PASSWORD);
  hosts.start("nats", "nats-server", [
    "--addr",
    hosts.addressOf("nats"),
    ...nats.command.split(" "),
  ]);
  await eventually(() => succeeds(hosts.seenFrom("postgres", postgres.healthcheck.test))).toBe(
    true,
  );
  const health = hosts.seenFrom("nats", find(nats.healthcheck.test, /(http:\S+)/));
  await eventually(() => statusOf(health)).toBe(200);
}

function startThrong(
  hosts: Hosts,
  host: string,
  args: string[],
  mounts: Variables,
  env: Variables = {},
) {
  const local = args.map((arg) => (arg.startsWith("/") ? mounts[arg] : hosts.seenFrom(host, arg)));
  expect(local, "every path is mounted").not.toContain(undefined);
  return hosts.start(host, BINARY, local, { env });
}

function isHealthy(hosts: Hosts, host: string, variables: Variables = {}): boolean {
  const HEALTH_URL = hosts.seenFrom(host, { ...imageVariables, ...variables }.HEALTH_URL);
  return succeeds(find(dockerfile, /^HEALTHCHECK .* CMD (.*)/m), { HEALTH_URL });
}

/** Has bots play over both transports, and gives the address at which they did. */
async function playThrough(hosts: Hosts, host: string, ports: string[]): Promise<string> {
  const port = parseInt(ports[0]);
  expect(ports).toEqual([`${port}/tcp`, `${port}/udp`]);
  const url = `http://${hosts.addressOf(host)}:${port}`;
  const reports = ["quic", "websocket"].map((transport) =>
    throng("bots", url, "--count", "2", "--seconds", "0.3", "--transport", transport),
  );
  expect(await Promise.all(reports)).toMatchObject([{ connected: 2 }, { connected: 2 }]);
  return url;
}

async function rolesAt(url: string) {
  const { sims, nodes } = await throng("status", url);
  const advertised = nodes.flatMap((node: { url?: string }) => node.url ?? []).sort();
  return { sims: sims.length, advertised };
}

async function expectKeyToOpenStudio(url: string, key: string): Promise<void> {
  const route = `${url}/studio/api/me`;
  expect(await statusOf(route, { method: "POST" })).toBe(401);
  const headers = { authorization: `Bearer ${key}` };
  expect(await statusOf(route, { method: "POST", headers })).toBe(200);
}

function expectDashboardToFind(job: string, metrics: string): void {
  const { panels } = JSON.parse(read("grafana-dashboard.json")) as {
    panels: { targets: { expr: string }[] }[];
  };
  const queries = panels.flatMap(({ targets }) => targets.map(({ expr }) => expr));
  const served = new Set(["up", ...metrics.match(/^\w+/gm)!]);
  for (const query of queries) {
    expect(query).toContain(`{job="${job}"}`);
    for (const name of query.match(/\w+(?=\{)|throng_\w+/g)!) expect(served).toContain(name);
  }
}

function servicesWith(settings: Variables): Record<string, Service> {
  const text = read("compose.yaml").replace(/\$\{(\w+):([-?])(.*?)\}/g, (_, name, sign, rest) => {
    if (sign === "?") expect(settings).toHaveProperty(name);
    return settings[name] ?? rest;
  });
  return parse(text, { merge: true }).services;
}

function mountsOf(hosts: Hosts, { volumes }: Service): Variables {
  const pairs = volumes.map((volume) => {
    if (typeof volume !== "string") return [volume.target, volume.source];
    const [name, target] = volume.split(":");
    return [target, hosts.folder(name)];
  });
  return Object.fromEntries(pairs);
}

/** The file of variables that the manual shows for this path. */
function sample(path: string): Variables {
  const { text } = blocksOf("deploying.md").find(({ file }) => file === path)!;
  return variablesIn(text.replaceAll("…", () => randomUUID()));
}

function variablesIn(lines: string): Variables {
  return Object.fromEntries([...lines.matchAll(/^(\w+)=(.*)$/gm)].map((line) => line.slice(1)));
}

function newWorld(hosts: Hosts): string {
  execFileSync(BINARY, ["new", hosts.folder("world")]);
  return hosts.folder("world");
}

async function throng(...args: string[]) {
  return JSON.parse((await promisify(execFile)(BINARY, [...args, "--json"])).stdout);
}

function succeeds(command: string, env: Variables = {}): boolean {
  return spawnSync("sh", ["-c", command], { env: { PATH, ...env } }).status === 0;
}

async function statusOf(url: string, request?: RequestInit): Promise<number> {
  return (await fetch(url, request)).status;
}

function read(file: string): string {
  return readFileSync(new URL(`../../deploy/${file}`, import.meta.url), "utf8");
}

function find(text: string, pattern: RegExp): string {
  expect(text).toMatch(pattern);
  return pattern.exec(text)![1];
}
