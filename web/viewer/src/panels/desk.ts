// Which panels are open: the bag, and at most one other beside it.
import type { Client, Person } from "@throng/client";
import type { Chat } from "../chat/chat.js";
import type { Connection } from "../connection.js";
import type { Staging } from "../scene/staging/staging.js";
import type { Portion } from "./items/stacks.js";
import type { Panel } from "./list.js";

export type BuiltIn =
  | "bag"
  | "container"
  | "crafting"
  | "trade"
  | "dialogue"
  | "journal"
  | "people"
  | "lobby"
  | "mail"
  | "account"
  | "appearance"
  | "moderation"
  | "moment";
export type PanelName = BuiltIn | `module-${number}`;

const WITH_BAG: readonly PanelName[] = ["container", "crafting", "trade"];

export interface Draft {
  /** Its id may be a name, which the server also takes. */
  to: Person;
  text: string;
  attached: Portion[];
}

const BLANK: Draft = { to: { id: "", name: "" }, text: "", attached: [] };

export class Desk {
  main: PanelName | undefined;
  showsBag = false;
  /** A letter outlasts its panel, so that a stray Escape loses nothing. */
  draft = BLANK;
  isWriting = false;
  /** When the view `bag` came, which its jobs count from. */
  bagAtMs = 0;
  /** Why the login in the page's address failed, until the player has seen it. */
  loginFailure: string | undefined;
  /** Whether the bag was opened only for the panel beside it, and so closes with that. */
  private isBagBorrowed = false;

  constructor(
    readonly connection: Connection,
    readonly chat: Chat,
    readonly staging: Staging,
    /** The viewer's own, and then a client module's. */
    readonly panels: Map<PanelName, Panel>,
    readonly redraw: () => void,
  ) {}

  get client(): Client {
    return this.connection.client;
  }

  get opened(): PanelName[] {
    return [...(this.main ? [this.main] : []), ...(this.showsBag ? ["bag" as const] : [])];
  }

  open(name: PanelName): void {
    if (name === "bag") {
      this.showsBag = true;
    } else if (name !== this.main) {
      if (this.main) this.close(this.main);
      this.main = name;
      if (WITH_BAG.includes(name)) this.borrowBag();
      this.panels.get(name)?.onToggle?.(true);
    }
    if (document.pointerLockElement) document.exitPointerLock();
    this.redraw();
  }

  close(name: PanelName): void {
    if (!this.opened.includes(name)) return;
    if (name !== "bag") this.main = undefined;
    if (name === "bag" || this.isBagBorrowed) this.showsBag = this.isBagBorrowed = false;
    if (name === "mail") this.isWriting = false;
    if (name === "container" && this.client.views.container) void this.client.act("items.close");
    this.panels.get(name)?.onToggle?.(false);
    this.redraw();
  }

  toggle(name: PanelName): void {
    if (this.opened.includes(name)) this.close(name);
    else this.open(name);
  }

  closeAll(): void {
    for (const name of this.opened) this.close(name);
  }

  /** Turns the mail panel to the draft, with these changes. */
  write(changes: Partial<Draft>): void {
    const wasWriting = this.isWriting && this.main === "mail";
    this.draft = { ...this.draft, ...changes };
    this.isWriting = true;
    this.open("mail");
    if (!wasWriting) this.borrowBag();
  }

  /** Turns the mail panel to the inbox. */
  read(): void {
    this.isWriting = false;
    this.redraw();
  }

  discardDraft(): void {
    this.draft = BLANK;
    this.read();
  }

  private borrowBag(): void {
    if (!this.showsBag && this.client.views.bag) this.showsBag = this.isBagBorrowed = true;
  }
}
