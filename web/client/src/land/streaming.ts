// All that a session holds of the streamed world. It outlives connections, so that none shows a gap.
import { Wants } from "../content/wants.js";
import { Chores } from "../session/chores.js";
import type { SessionEvent } from "../session/event.js";
import type { Body } from "../space/body.js";
import { type Bounds, distanceToM } from "../space/bounds.js";
import { levelLength } from "../space/vector.js";
import { cosine, sine } from "../space/yaw.js";
import type { Notice } from "../wire/streamed.js";
import type { WorldMessage } from "../wire/world.js";
import type { Region } from "./api.js";
import { Library } from "./assets.js";
import type { Supply } from "./supply.js";
import { keyOf } from "./tile.js";
import { Tiling } from "./tiling.js";
import { Zoning } from "./zoning.js";

/** What is straight ahead counts as this much nearer than it is, and what is behind as farther. */
const HEADING_WEIGHT = 0.5;

/** The session's avatar, and what follows the ground. */
interface Traveller {
  body(): Pick<Body, "x" | "z" | "vx" | "vz" | "yaw"> | undefined;
  onReshape(bounds: Bounds): void;
}

export class Streaming implements Supply {
  readonly wants = new Wants();
  readonly chores = new Chores();
  readonly library = new Library(this.wants);
  readonly zoning = new Zoning(this);
  readonly tiling: Tiling;
  regions: readonly Region[] = [];
  contentUrl: string | undefined;

  constructor(
    readonly events: SessionEvent[],
    private readonly traveller: Traveller,
  ) {
    this.tiling = new Tiling(this, traveller.onReshape);
  }

  get bytesHeld(): number {
    return this.tiling.bytes + this.zoning.bytes + this.library.bytes;
  }

  /** The server will tell everything again, and then what it has left out is dropped. */
  markStale(): void {
    this.tiling.markStale();
    this.zoning.markStale();
  }

  adopt({ land, assets, contentUrl }: WorldMessage): void {
    this.contentUrl = contentUrl;
    for (const path of this.library.relist(assets)) this.events.push(["asset", path]);
    this.tiling.adopt(land);
    this.zoning.adopt(assets);
  }

  handle(notice: Notice): void {
    switch (notice.kind) {
      case "afresh":
        return this.markStale();
      case "tile":
        return this.tiling.tell(notice.tile);
      case "edits":
        return this.tiling.edit(notice.edits);
      case "dropTile":
        return this.tiling.drop(keyOf(notice.place));
      case "zone":
        return this.zoning.tell(notice.zone);
      case "dropZone":
        return this.zoning.drop(notice.name);
      case "regions":
        this.tiling.dropStale();
        this.zoning.dropStale();
        if (JSON.stringify(notice.regions) === JSON.stringify(this.regions)) return;
        this.regions = notice.regions;
        this.events.push(["regions"]);
    }
  }

  /** The heading is the way that the avatar moves, or at rest the way that it faces. */
  distanceM(bounds: Bounds): number {
    const body = this.traveller.body();
    if (!body) return 0;
    const [aheadX, aheadZ] = [body.vx + sine(body.yaw), body.vz + cosine(body.yaw)];
    const [x, z] = [(bounds[0] + bounds[2]) / 2 - body.x, (bounds[1] + bounds[3]) / 2 - body.z];
    const alignment = (aheadX * x + aheadZ * z) / (levelLength(aheadX, aheadZ) * levelLength(x, z));
    return distanceToM(bounds, body.x, body.z) * (1 - HEADING_WEIGHT * (alignment || 0));
  }
}
