// Every route under `/studio/api/`: what it is asked, and what it answers.
//
// Each is a POST with `Authorization: Bearer`, and a JSON body unless it is an upload.
import type { Bounds, Id, Nothing, Value } from "./values.js";
import type { Checked, Edit, Items, Quest, Rolls } from "./forge.js";
import type { Applied, Stroke, Template, TileFiles, ZoneFile } from "./land.js";
import type { Change, Dot, Entity, Live, LogLine, Me, Sent, World } from "./live.js";
import type { Checks, Clock, Memory, Network, Profile } from "./profile.js";
import type { Film, Frame, Opened, Recording } from "./replay.js";
import type { Facets, Filter, Heat, Tables, Trail } from "./telemetry.js";

type Named = Pick<Recording, "node" | "name">;
/** With no seconds it is for ever, and zero lifts it. */
interface Sentence {
  id: Id;
  seconds?: number;
  reason?: string;
}

export interface Routes {
  me: [Nothing, Me];
  world: [Nothing, World];
  live: [{ bounds: Bounds; instance: number }, Live];
  /** Every entity within the bounds, up to 4,000 of each sim, as a first frame with no `world`. */
  scene: [{ bounds: Bounds; instance: number }, Frame];
  /** By id, or by a part of a name or of a prefab's. It gives up to 50, players first. */
  search: [{ text: string }, { dots: Dot[] }];
  entity: [{ id: Id }, Entity];
  "entity/set": [{ id: Id; component: string; field: string; value: Value }, Nothing];
  /** With no `y` it is put on the ground. */
  "entity/teleport": [{ id: Id; x: number; z: number; y?: number }, Nothing];
  "player/sent": [{ id: Id }, Sent];
  /** This and the next three are for admins. */
  "player/kick": [{ id: Id; reason?: string }, Nothing];
  "player/mute": [Sentence, Nothing];
  "player/ban": [Sentence, Nothing];
  announce: [{ text: string }, Nothing];
  /** By node, the serial of the last line that is known. Each node keeps its last 2,000. */
  logs: [{ after: Record<number, number> }, { lines: LogLine[] }];
  /** A script, as it is loaded now. */
  source: [{ file: string }, { text: string }];
  /** The newest 500, newest first. */
  changes: [Nothing, { changes: Change[] }];

  /** By sim, the last tick that is known. */
  profile: [{ after: Record<number, number> }, Profile];
  "profile/network": [Nothing, Network];
  "profile/memory": [Nothing, Memory];
  "profile/checks": [{ level: Checks }, Nothing];
  /** A step runs one tick, and leaves it paused. */
  clock: [Partial<Clock> & { step?: boolean }, Clock];

  "telemetry/facets": [Nothing, Facets];
  /** `side` is at most 512. */
  "telemetry/heat": [{ filter: Filter; bounds?: Bounds; side: number }, Heat];
  /** These two ignore the filter's `event`. */
  "telemetry/tables": [{ filter: Filter }, Tables];
  /** The newest 200 that end within the bounds. */
  "telemetry/trails": [{ filter: Filter; bounds: Bounds }, { trails: Trail[] }];

  items: [Nothing, Items];
  "items/check": [{ edits: Edit[] }, Checked];
  "items/save": [{ edits: Edit[] }, Items & { is_live: boolean }];
  "items/rolls": [{ edits: Edit[]; table: string; seed: number }, Rolls];
  quests: [Nothing, { quests: Quest[] }];

  /** Up to 64 at once. Level 1 is a far tile. */
  "land/tiles": [{ keys: { level: 0 | 1; at: [number, number] }[] }, { tiles: TileFiles[] }];
  /** Those that are loaded by default and meet the bounds. */
  "land/zones": [{ bounds: Bounds }, { zones: ZoneFile[] }];
  /** `is_used` says whether land.toml has `[templates]`. */
  "land/templates": [Nothing, { templates: Template[]; shapes: string[]; is_used: boolean }];
  "land/templates/add": [{ shape: string }, Template];
  /** It answers once the files are written. The world's `content` changes when it has taken them up. */
  "land/stroke": [Stroke, Applied];
  /** On a cluster, the files that have been edited and are in the store. */
  edits: [Nothing, { files: string[] }];

  recordings: [Nothing, { recordings: Recording[] }];
  "recordings/open": [Named, Opened];
  /** Up to ten seconds from a tick. */
  "recordings/film": [Named & { from: number; ticks: number }, Film];
}

/** These answer with a file. */
export interface Downloads {
  /** A PNG of the land from above, with x to the right and z downwards. `side` is at most 512 pixels. */
  "map/picture": { bounds: Bounds; side: number };
  /** The last minute and the spikes, as a trace that Perfetto opens. */
  "profile/trace": Nothing;
  /** The newest million that match, as CSV. */
  "telemetry/export": { filter: Filter };
  /** The edited files, as a tar archive to unpack over the world's folder. */
  "edits/export": Nothing;
  /** For admins, as a recording holds players' logins. */
  "recordings/download": Named;
}

/** These take a file as their body, and its name as the last part of their path. */
export interface Uploads {
  /** A GLB of up to 32 MiB. The name is an object's: a new one, or one whose model this replaces. */
  "land/objects": { kind: number; is_new: boolean; files: string[] };
  /** An SVG, PNG, JPEG or WebP of up to 1 MiB. It gives what an item's `icon` would be. */
  "items/icons": { icon: string };
  /** For admins: a recording or a report from elsewhere, of up to 256 MiB. */
  "recordings/add": Recording;
}
