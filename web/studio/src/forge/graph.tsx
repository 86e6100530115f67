// Draws the crafting graph: all of it, or the chain of the chosen entry.
import { useMemo, useState } from "preact/hooks";
import type { Catalogue } from "../api/forge.js";
import { Lens } from "../map/lens.js";
import { Figure } from "../map/surface.js";
import { linkTo } from "../shell/address.js";
import { Toggle } from "../widgets/controls.js";
import { Empty } from "../widgets/states.js";
import { useBench } from "./bench.js";
import { chainOf, graphOf, layOut, type Link } from "./chains.js";
import { keyOf } from "./drafts.js";
import "./graph.css";
import { iconAddress } from "./icons.js";

const [WIDTH, HEIGHT] = [108, 32];
const [COLUMN, ROW] = [WIDTH + 12, HEIGHT + 34];
const MARGIN = 24;
const NO_RECIPE = { tool: null, station: null };

type Corner = [left: number, top: number];

export function CraftingGraph({ chosen }: { chosen?: { section: string; name: string } }) {
  const { catalogue, problems } = useBench();
  const [lens] = useState(() => new Lens([0.05, 3]));
  const [isWhole, setWhole] = useState(false);
  const [hovered, setHovered] = useState<string>();
  const key = chosen && keyOf(chosen);
  const { graph, places, isChain } = useMemo(() => {
    const whole = graphOf(catalogue ?? { items: {}, recipes: {} });
    const isChain = key !== undefined && !isWhole && whole.nodes.includes(key);
    const graph = isChain ? chainOf(whole, key) : whole;
    return { graph, places: layOut(graph), isChain };
  }, [catalogue, key, isWhole]);
  if (!catalogue || graph.nodes.length === 0) {
    return (
      <Empty title="There is nothing to draw yet">
        Add an item and a recipe, and what is made from what shows here.
      </Empty>
    );
  }

  const cornerOf = (node: string): Corner => {
    const [row, column] = places.get(node)!;
    return [MARGIN + column * COLUMN, MARGIN + row * ROW];
  };
  const corners = graph.nodes.map(cornerOf);
  const width = Math.max(...corners.map(([left]) => left)) + WIDTH + MARGIN;
  const height = Math.max(...corners.map(([, top]) => top)) + HEIGHT + MARGIN;
  const lit = hovered ?? key;
  return (
    <div class="stage">
      <Figure label="Crafting graph" subject={isChain ? key! : ""} {...{ lens, width, height }}>
        <svg class="crafting" viewBox={`0 0 ${width} ${height}`}>
          {graph.links.map((link) => (
            <Arrow link={link} cornerOf={cornerOf} isLit={link.from === lit || link.to === lit} />
          ))}
          {graph.nodes.map((node, index) => (
            <g
              key={node}
              class={[
                node === key && "chosen",
                problems.some(({ entry }) => entry === node) && "faulty",
              ]
                .filter(Boolean)
                .join(" ")}
              transform={`translate(${corners[index].join()})`}
              onPointerEnter={() => setHovered(node)}
              onPointerLeave={() => setHovered(undefined)}
            >
              <Box node={node} catalogue={catalogue} />
            </g>
          ))}
        </svg>
      </Figure>
      <div class="floating caption row wraps key">
        <span class="badge item">item</span>
        <span class="badge role">role</span>
        <span class="badge recipe">recipe</span>
        {key && <Toggle label="Whole graph" value={isWhole} onChange={setWhole} />}
      </div>
    </div>
  );
}

function Box({ node, catalogue }: { node: string; catalogue: Catalogue }) {
  const [section, name] = node.split(".");
  const icon = section === "item" ? catalogue.items[name]?.icon : null;
  const { tool, station } = section === "recipe" ? catalogue.recipes[name] : NO_RECIPE;
  const means = [tool, station].filter(Boolean).join(", ");
  return (
    <a class={section} href={linkTo("items", { section, name })} aria-label={`${section} ${name}`}>
      <title>{[name, tool && `with ${tool}`, station && `at ${station}`].join(" ")}</title>
      <rect width={WIDTH} height={HEIGHT} rx={section === "role" ? HEIGHT / 2 : 5} />
      {icon && <image href={iconAddress(icon)} x={5} y={6} width={20} height={20} />}
      <text x={WIDTH / 2 + (icon ? 10 : 0)} y={means ? 10 : HEIGHT / 2}>
        {shortened(name, icon ? 11 : 15)}
      </text>
      <text class="means" x={WIDTH / 2} y={23}>
        {shortened(means, 19)}
      </text>
    </a>
  );
}

function Arrow(props: { link: Link; cornerOf(node: string): Corner; isLit: boolean }) {
  const { from, to, count } = props.link;
  const [start, end] = [from, to].map(props.cornerOf);
  const [x0, y0, x1, y1] = [start[0] + WIDTH / 2, start[1] + HEIGHT, end[0] + WIDTH / 2, end[1]];
  const bend = y1 > y0 ? (y1 - y0) / 2 : ROW;
  return (
    <g class={`link ${props.isLit ? "lit" : ""}`}>
      <path d={`M${x0} ${y0}C${x0} ${y0 + bend} ${x1} ${y1 - bend} ${x1} ${y1}`} />
      <polygon points={`${x1},${y1} ${x1 - 3},${y1 - 6} ${x1 + 3},${y1 - 6}`} />
      {count > 1 && (
        <text x={(x0 + x1) / 2} y={(y0 + y1) / 2}>
          ×{count}
        </text>
      )}
    </g>
  );
}

function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
