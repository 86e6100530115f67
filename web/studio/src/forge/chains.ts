// The catalogue as a graph from materials to what is made of them, laid out in layers.
import type { Catalogue } from "../api/forge.js";

export interface Link {
  /** Keys such as `item.flint`, `role.edge` and `recipe.axe`. */
  from: string;
  to: string;
  sort: "fills" | "part" | "makes";
  count: number;
}

export interface Graph {
  nodes: string[];
  links: Link[];
}

/** Tools are left out: most are made from what they help to make, which would tangle it. */
export function graphOf({ items, recipes }: Catalogue): Graph {
  const links: Link[] = [];
  const shared = new Set<string>();
  for (const [name, { roles }] of Object.entries(items)) {
    for (const role of roles) if (role !== name) shared.add(role);
  }
  for (const [name, { roles }] of Object.entries(items)) {
    for (const role of new Set([name, ...roles])) {
      if (!shared.has(role)) continue;
      links.push({ from: `item.${name}`, to: `role.${role}`, sort: "fills", count: 1 });
    }
  }
  const source = (role: string) =>
    Object.hasOwn(items, role) && !shared.has(role) ? `item.${role}` : `role.${role}`;
  for (const [name, { needs, makes, count }] of Object.entries(recipes)) {
    const to = `recipe.${name}`;
    for (const [role, count] of Object.entries(needs)) {
      links.push({ from: source(role), to, sort: "part", count });
    }
    links.push({ from: to, to: `item.${makes}`, sort: "makes", count });
  }
  const ends = links.flatMap(({ from, to }) => [from, to]);
  return {
    nodes: [...new Set([...Object.keys(items).map((name) => `item.${name}`), ...ends])],
    links,
  };
}

/** All that a node is made from, and the next things that it goes into. */
export function chainOf({ nodes, links }: Graph, node: string): Graph {
  const kept = new Set<Link>();
  const [before, after] = [new Set([node]), new Set([node])];
  for (const reached of before) {
    for (const link of links.filter(({ to }) => to === reached)) {
      kept.add(link);
      before.add(link.from);
    }
  }
  for (const reached of after) {
    for (const link of links.filter(({ from }) => from === reached)) {
      kept.add(link);
      if (link.sort !== "makes") after.add(link.to);
    }
  }
  const ends = new Set([node, ...[...kept].flatMap(({ from, to }) => [from, to])]);
  return { nodes: nodes.filter((one) => ends.has(one)), links: [...kept] };
}

/** Each node's layer, and its place in that. Links go to later layers, but for those that close a loop. */
export function layOut(graph: Graph): Map<string, [layer: number, place: number]> {
  const depths = depthsOf(graph);
  const layers: string[][] = [];
  for (const node of graph.nodes) (layers[depths.get(node)!] ??= []).push(node);
  const neighbours = new Map(graph.nodes.map((node) => [node, [] as string[]]));
  for (const { from, to } of graph.links) {
    neighbours.get(from)!.push(to);
    neighbours.get(to)!.push(from);
  }

  // Each node moves towards its neighbours, and those of a layer then make room for each other.
  const places = new Map<string, number>();
  layers.forEach((layer) => layer.forEach((node, place) => places.set(node, place)));
  const pull = (node: string) => mean(neighbours.get(node)!.map((one) => places.get(one)!));
  for (let sweep = 0; sweep < 8; sweep++) {
    layers.forEach((layer) => {
      const wishes = layer.map((node) => [node, pull(node) ?? places.get(node)!] as const);
      wishes.sort((a, b) => a[1] - b[1]);
      let last = -Infinity;
      const spread = wishes.map(([, wish]) => (last = Math.max(wish, last + 1)));
      const drift = mean(spread.map((place, index) => place - wishes[index][1]))!;
      wishes.forEach(([node], index) => places.set(node, spread[index] - drift));
    });
  }
  const least = Math.min(...places.values());
  return new Map(graph.nodes.map((node) => [node, [depths.get(node)!, places.get(node)! - least]]));
}

function depthsOf({ nodes, links }: Graph): Map<string, number> {
  const depths = new Map<string, number>();
  const sources = new Map(nodes.map((node) => [node, [] as string[]]));
  for (const { from, to } of links) sources.get(to)!.push(from);
  function depthOf(node: string): number {
    if (!depths.has(node)) {
      // A loop that comes back here counts for nothing.
      depths.set(node, -1);
      depths.set(node, 1 + Math.max(-1, ...sources.get(node)!.map(depthOf)));
    }
    return depths.get(node)!;
  }
  nodes.forEach(depthOf);
  // A material waits until just before it is first needed, which keeps its links short.
  for (const node of nodes.filter((one) => sources.get(one)!.length === 0)) {
    const uses = links.flatMap(({ from, to }) => (from === node ? depths.get(to)! : []));
    if (uses.length > 0) depths.set(node, Math.min(...uses) - 1);
  }
  return depths;
}

function mean(values: number[]): number | undefined {
  return values.length > 0 ? values.reduce((sum, one) => sum + one) / values.length : undefined;
}
