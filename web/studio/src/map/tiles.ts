// The land from above, as square pictures that are fetched at the detail on the screen and kept.
import type { Bounds } from "../api/values.js";
import type { World } from "../api/live.js";
import { asRefusal, fetchFile } from "../server/calls.js";
import { Store } from "../widgets/store.js";
import { boundsOf, rectangleOf, type View } from "./lens.js";
import { clipTo } from "./paint.js";

const SIDE_PX = 256;
const LEAST_SIDE_M = 32;
const MOST_KEPT = 300;
const MOST_AT_ONCE = 2;
const RETRY_MS = 5000;

interface Tile {
  bounds: Bounds;
  picture: ImageBitmap;
  /** The world's, when it was asked for. An older picture is drawn until the new one comes. */
  content: string;
}

/** It is set whenever there is more to draw. */
export const landNews = new Store({ isLoading: false, fault: "" });
/** The least recently drawn come first. */
const kept = new Map<string, Tile>();
const asked = new Set<string>();
let restUntilMs = 0;

export function drawLand(context: CanvasRenderingContext2D, view: View, world: World): void {
  const seen = world.is_endless ? boundsOf(view) : overlap(boundsOf(view), world.home);
  const sideM = Math.max(LEAST_SIDE_M, 2 ** Math.round(Math.log2(SIDE_PX / view.scale)));
  const wanted = squaresOver(seen, sideM);
  const sharp = wanted.flatMap((bounds) => touch(bounds.join()) ?? []);
  const standIns = sharp.length < wanted.length ? standInsFor(seen, sideM) : [];

  context.save();
  clipTo(context, view, seen);
  for (const { bounds, picture } of [...standIns, ...sharp]) {
    // Whole pixels leave no seam between neighbours.
    const [left, top, side] = rectangleOf(view, bounds);
    const [x, y] = [Math.round(left), Math.round(top)];
    context.drawImage(picture, x, y, Math.round(left + side) - x, Math.round(top + side) - y);
  }
  context.restore();

  const offCentre = ([x, z]: Bounds) => Math.hypot(x + sideM / 2 - view.x, z + sideM / 2 - view.z);
  for (const bounds of wanted.sort((a, b) => offCentre(a) - offCentre(b))) {
    if (kept.get(bounds.join())?.content !== world.content) void load(bounds, world.content);
  }
}

function squaresOver([x0, z0, x1, z1]: Bounds, sideM: number): Bounds[] {
  const squares: Bounds[] = [];
  if (x1 <= x0 || z1 <= z0) return squares;
  for (let z = Math.floor(z0 / sideM) * sideM; z < z1; z += sideM) {
    for (let x = Math.floor(x0 / sideM) * sideM; x < x1; x += sideM) {
      squares.push([x, z, x + sideM, z + sideM]);
    }
  }
  return squares;
}

/** Tiles of other sizes, the coarsest first. */
function standInsFor(seen: Bounds, sideM: number): Tile[] {
  const sideOf = ({ bounds }: Tile) => bounds[2] - bounds[0];
  return [...kept.values()]
    .filter((tile) => {
      const [x0, z0, x1, z1] = overlap(tile.bounds, seen);
      return x0 < x1 && z0 < z1 && sideOf(tile) !== sideM;
    })
    .sort((a, b) => sideOf(b) - sideOf(a));
}

function overlap(a: Bounds, b: Bounds): Bounds {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

function touch(key: string): Tile | undefined {
  const tile = kept.get(key);
  if (tile && kept.delete(key)) kept.set(key, tile);
  return tile;
}

async function load(bounds: Bounds, content: string): Promise<void> {
  const key = bounds.join();
  if (asked.has(key) || asked.size >= MOST_AT_ONCE || performance.now() < restUntilMs) return;
  asked.add(key);
  landNews.set({ ...landNews.value, isLoading: true });
  let fault = "";
  try {
    const file = await fetchFile("map/picture", { bounds, side: SIDE_PX });
    const picture = await createImageBitmap(file);
    forget(key);
    kept.set(key, { bounds, picture, content });
    if (kept.size > MOST_KEPT) forget(kept.keys().next().value!);
  } catch (error) {
    fault = asRefusal(error).message;
    restUntilMs = performance.now() + RETRY_MS;
    setTimeout(() => landNews.set(landNews.value), RETRY_MS + 50);
  }
  asked.delete(key);
  landNews.set({ isLoading: asked.size > 0, fault });
}

function forget(key: string): void {
  kept.get(key)?.picture.close();
  kept.delete(key);
}
