// The catalogue as a graph from materials to what is made of them, laid out in columns.
import type { Catalogue } from "../api/forge.js";

export interface Link {
  /** Keys such as `item.flint`, `role.edge` and `recipe.axe`. */
  from: string;
  to: string;
  sort: "fills" | "part" | "tool" | "makes";
  count: number;
}

export interface Graph {
  nodes: string[];
  links: Link[];
}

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
  for (const [name, { needs, tool, makes, count }] of Object.entries(recipes)) {
    const to = `recipe.${name}`;
    for (const [role, count] of Object.entries(needs)) {
      links.push({ from: source(role), to, sort: "part", count });
    }
    if (tool) links.push({ from: source(tool), to, sort: "tool", count: 1 });
    links.push({ from: to, to: `item.${makes}`, sort: "makes", count });
  }
  const ends = links.flatMap(({ from, to }) => [from, to]);
  return {
    nodes: [...new Set([...Object.keys(items).map((name) => `item.${name}`), ...ends])],
    links,
  };
}

/** All that a node is made from, short of how its tools are, and the next things that it goes into. */
export function chainOf({ nodes, links }: Graph, node: string): Graph {
  const kept = new Set<Link>();
  const [before, after] = [new Set([node]), new Set([node])];
  for (const reached of before) {
    for (const link of links.filter(({ to }) => to === reached)) {
      kept.add(link);
      if (link.sort !== "tool") before.add(link.from);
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

/** Each node's column and row. Links point rightwards, but for those that close a loop. */
export function layOut(graph: Graph): Map<string, [column: number, row: number]> {
  const depths = depthsOf(graph);
  const columns: string[][] = [];
  for (const node of graph.nodes) (columns[depths.get(node)!] ??= []).push(node);
  const neighbours = new Map(graph.nodes.map((node) => [node, [] as string[]]));
  for (const { from, to } of graph.links) {
    neighbours.get(from)!.push(to);
    neighbours.get(to)!.push(from);
  }

  // Each node moves towards its neighbours, and those of a column then make room for each other.
  const rows = new Map<string, number>();
  columns.forEach((column) => column.forEach((node, row) => rows.set(node, row)));
  const pull = (node: string) => mean(neighbours.get(node)!.map((one) => rows.get(one)!));
  for (let sweep = 0; sweep < 8; sweep++) {
    columns.forEach((column) => {
      const wishes = column.map((node) => [node, pull(node) ?? rows.get(node)!] as const);
      wishes.sort((a, b) => a[1] - b[1]);
      let last = -Infinity;
      const spread = wishes.map(([, wish]) => (last = Math.max(wish, last + 1)));
      const drift = mean(spread.map((row, index) => row - wishes[index][1]))!;
      wishes.forEach(([node], index) => rows.set(node, spread[index] - drift));
    });
  }
  const top = Math.min(...rows.values());
  return new Map(graph.nodes.map((node) => [node, [depths.get(node)!, rows.get(node)! - top]]));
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
  return depths;
}

function mean(values: number[]): number | undefined {
  return values.length > 0 ? values.reduce((sum, one) => sum + one) / values.length : undefined;
}
