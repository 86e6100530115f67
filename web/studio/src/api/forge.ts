// What the server says of items, recipes, loot tables and quests.
import type { Json, Problem } from "./values.js";

export type Section = "item" | "recipe" | "loot";
/** An entry's keys, just as they are written in its file. docs/items.md lists them. */
export type Written = Record<string, Json>;

export interface Entry {
  section: Section;
  name: string;
  file: string;
  written: Written;
}

export interface Edit {
  section: Section;
  name: string;
  /** For a new entry. By default it goes where most of its section is. */
  file?: string;
  /** As it was loaded, or null if it is new. If someone has changed it since, a save gets a 409. */
  was: Written | null;
  /** Null deletes it. */
  written: Written | null;
}

export interface Catalogue {
  items: Record<
    string,
    { label: string; icon: string | null; colour: string | null; roles: string[] }
  >;
  recipes: Record<
    string,
    {
      makes: string;
      count: number;
      needs: Record<string, number>;
      tool: string | null;
      station: string | null;
      seconds: number;
    }
  >;
}

export interface Finding extends Problem {
  /** The entry that it is in, such as `recipe.axe`. */
  entry: string | null;
  /** The world would not load with it, so it cannot be saved. The rest are warnings. */
  is_fatal: boolean;
}

export interface Checked {
  problems: Finding[];
  /** Null if a problem is fatal. */
  catalogue: Catalogue | null;
}

export interface Items extends Checked {
  entries: Entry[];
  files: string[];
  stations: string[];
  /** The images in the `client` folder. Each is served at `/client/PATH`. */
  icons: string[];
}

export interface Rolls {
  rolls: number;
  /** How many gave nothing. */
  empty: number;
  /** Each with the rolls that gave it, its total, and the most in one roll. */
  items: { item: string; rolls: number; total: number; most: number }[];
}

export interface Quest {
  name: string;
  file: string;
  ok: boolean;
  verdict: string;
  /** As `throng quest check` prints it. */
  report: string;
  states: number;
  /** The net, with what is wrong in red. */
  svg: string;
}
