// The list of keys, or of a pad's buttons, from what the world and its client module declare.
import type { Client } from "@throng/client";
import type { Connection } from "../connection.js";
import { type Binding, bindingsOf, declaredUses, type Use } from "../controls/bindings.js";
import { device } from "../controls/device.js";
import { codeOf } from "../controls/keys.js";
import { type Button, layOut } from "../controls/pad/layout.js";
import { aims } from "../controls/viewpoint.js";
import { find, make } from "./page.js";

const KEY_NAMES: Record<string, string | undefined> = {
  Mouse1: "Click",
  Mouse2: "Right click",
  Mouse3: "Middle click",
};

export const REPORT_KEY = "F8";

type Entry = readonly [key: string, does: string];

export class Help {
  readonly onChange: (() => void)[] = [];
  bindings: readonly Binding[] = [];
  /** By the code of the key that each presses. */
  buttons: ReadonlyMap<string, Button> = new Map();
  private readonly added = new Set<Use>();

  constructor(private readonly connection: Connection) {
    connection.eachWorld(() => this.refresh());
    device.onChange.push(() => this.refresh());
  }

  /** Whether the world and its client module leave a key to the viewer. */
  isFree(key: string): boolean {
    const { actions = [], inputs = [] } = this.connection.client.world ?? {};
    const uses = [...actions.values(), ...inputs.values(), ...this.added];
    return !uses.some((use) => use.key && codeOf(use.key) === codeOf(key));
  }

  /** Takes a key, and lists it if it `does` something. Returns a function that gives it back. */
  add(use: Use): () => void {
    this.added.add(use);
    this.refresh();
    return () => {
      this.added.delete(use);
      this.refresh();
    };
  }

  /** What to press for a key on the device in use. On a pad, the menu has what no button does. */
  nameOf(key: string): string {
    if (device.current === "touch") return "";
    if (device.current === "pad") return this.buttons.get(codeOf(key)) ?? "Start";
    return KEY_NAMES[key] ?? key;
  }

  private refresh(): void {
    const { client } = this.connection;
    this.bindings = bindingsOf([...declaredUses(client), ...this.added]);
    this.buttons = layOut(this.bindings, client.world?.viewer.dashes === true);
    const uses = new Map<string, Set<string>>();
    for (const [key, does] of device.current === "pad" ? this.forPad(client) : this.forKeys(client))
      uses.set(key, (uses.get(key) ?? new Set<string>()).add(does));
    const spans = [...uses].map(([key, does]) => {
      const span = make("span");
      span.append(make("kbd", "", key), ` ${[...does].join(" / ")}`);
      return span;
    });
    find("keys", HTMLElement).replaceChildren(...spans);
    for (const listener of this.onChange) listener();
  }

  private forKeys({ world, assets }: Client): Entry[] {
    if (!world) return [];
    const { camera, crouches, dashes, module } = world.viewer;
    const effects = [...world.events.values()].flatMap((event) => event.effects);
    const hasSound =
      module !== undefined ||
      effects.some(({ kind }) => kind === "sound") ||
      [...assets.listed.keys()].some((path) => path.startsWith("sounds/"));
    return [
      ["WASD", "move"],
      ["Shift", camera === "first_person" ? "sprint" : "walk"],
      ["Space", "jump"],
      ...when(crouches, ["C", "crouch"]),
      ...when(dashes, ["Q", "dash"]),
      ...when(!aims(world), ["Drag", "look"], ["Wheel", "zoom"]),
      ...this.bindings.map(({ key, does }): Entry => [KEY_NAMES[key] ?? key, does]),
      ["Enter", "chat"],
      ...when(hasSound && this.isFree("M"), ["M", "mute"]),
      ...when(this.isFree(REPORT_KEY), [REPORT_KEY, "report"]),
    ];
  }

  private forPad({ world }: Client): Entry[] {
    if (!world) return [];
    const { camera, crouches, dashes } = world.viewer;
    const bound = this.bindings.filter(({ code }) => this.buttons.has(code));
    return [
      ["A", "jump"],
      ...when(crouches && this.isFree("Escape"), ["B", "crouch"]),
      ...when(camera === "first_person", ["LS", "sprint"]),
      ...when(dashes, ["RS", "dash"]),
      ...when(!dashes && camera !== "first_person", ["RS", "zoom"]),
      ...bound.map(({ key, does }): Entry => [this.nameOf(key), does]),
      ["Start", "menu"],
    ];
  }
}

function when(shown: boolean, ...entries: Entry[]): Entry[] {
  return shown ? entries : [];
}
