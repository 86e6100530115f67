// The list of keys, from what the world declares.
import type { Client } from "@throng/client";
import type { Connection } from "../connection.js";
import { codeOf } from "../controls/keys.js";
import { keyedActions } from "../controls/offers.js";
import { aims } from "../controls/viewpoint.js";
import { words } from "../text.js";
import { find, make } from "./page.js";

const KEY_NAMES: Record<string, string | undefined> = {
  Mouse1: "Click",
  Mouse2: "Right click",
  Mouse3: "Middle click",
};

export const REPORT_KEY = "F8";

type Entry = readonly [key: string, does: string];

export function keyName(key: string): string {
  return KEY_NAMES[key] ?? key;
}

export class Help {
  onChange: (() => void) | undefined;
  private readonly added = new Set<Entry>();

  constructor(private readonly connection: Connection) {
    connection.eachWorld(() => this.refresh());
  }

  /** Whether the world and its client module leave a key to the viewer. */
  isFree(key: string): boolean {
    const { actions = [], inputs = [] } = this.connection.client.world ?? {};
    const declared = [...actions.values(), ...inputs.values()].map((each) => each.key);
    const taken = [...declared, ...[...this.added].map(([key]) => key)];
    return !taken.some((each) => each && codeOf(each) === codeOf(key));
  }

  /** Takes a key, and lists it if it `does` something. Returns a function that gives it back. */
  add(key: string, does = ""): () => void {
    const entry: Entry = [key, does.toLowerCase()];
    this.added.add(entry);
    this.refresh();
    return () => {
      this.added.delete(entry);
      this.refresh();
    };
  }

  private refresh(): void {
    const uses = new Map<string, Set<string>>();
    const listed = [...this.added].filter(([, does]) => does !== "");
    for (const [key, does] of entriesFor(this.connection.client, listed, this)) {
      uses.set(key, (uses.get(key) ?? new Set<string>()).add(does));
    }
    const spans = [...uses].map(([key, does]) => {
      const span = make("span");
      span.append(make("kbd", "", keyName(key)), ` ${[...does].join(" / ")}`);
      return span;
    });
    find("keys", HTMLElement).replaceChildren(...spans);
    this.onChange?.();
  }
}

function entriesFor(client: Client, added: Entry[], help: Help): Entry[] {
  const { world } = client;
  if (!world) return [];
  const { camera, crouches, dashes, module } = world.viewer;
  const when = (shown: boolean, ...entries: Entry[]) => (shown ? entries : []);
  const effects = [...world.events.values()].flatMap((event) => event.effects);
  const hasSound =
    module !== undefined ||
    effects.some(({ kind }) => kind === "sound") ||
    [...client.assets.listed.keys()].some((path) => path.startsWith("sounds/"));
  return [
    ["WASD", "move"],
    ["Shift", camera === "first_person" ? "sprint" : "walk"],
    ["Space", "jump"],
    ...when(crouches, ["C", "crouch"]),
    ...when(dashes, ["Q", "dash"]),
    ...when(!aims(world), ["Drag", "look"], ["Wheel", "zoom"]),
    ...keyedActions(client).map(({ key, name, prompt }): Entry => [key, words(prompt ?? name)]),
    ...[...world.inputs.values()].flatMap(({ key, name }) => when(!!key, [key ?? "", words(name)])),
    ...added,
    ["Enter", "chat"],
    ...when(hasSound && help.isFree("M"), ["M", "mute"]),
    ...when(help.isFree(REPORT_KEY), [REPORT_KEY, "report"]),
  ];
}
