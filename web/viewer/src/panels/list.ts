// Every panel: what it is called, its key, and in which worlds and to whom it is offered.
import type { Client } from "@throng/client";
import type { ComponentType } from "preact";
import { DialoguePanel, speakerName } from "../quests/dialogue.js";
import { JournalPanel } from "../quests/journal.js";
import { APPEARANCE } from "../world/appearance.js";
import { AccountPanel } from "./account/account.js";
import { Moderation, moderates } from "./account/moderation.js";
import { AppearancePanel } from "./account/wardrobe.js";
import { LobbyPanel } from "./company/lobby.js";
import { Mail } from "./company/mail.js";
import { People } from "./company/people.js";
import { countWaiting } from "./company/unread.js";
import type { BuiltIn, Desk, PanelName } from "./desk.js";
import { Bag } from "./items/bag.js";
import { Container, containerTitle } from "./items/container.js";
import { Crafting } from "./items/crafting.js";
import { TradePanel } from "./items/trade.js";
import { MomentPanel } from "./moment.js";
import type { Report } from "./report.js";

export interface Panel {
  title: string;
  /** What its frame says in place of the title. */
  heading?: (client: Client) => string;
  /** One without a key has no button either: the server opens it, or the report key does. */
  key?: string;
  Body: ComponentType;
  isOffered: (client: Client) => unknown;
  /** How many things wait in it. */
  waiting?: (client: Client) => number | undefined;
  /** The rest are for a client module's panels, which listen to their own keys. */
  ownsKey?: boolean;
  /** A path, as in icons.tsx. */
  icon?: string;
  report?: Report;
  onToggle?: (isOpen: boolean) => void;
}

const hasBag = ({ world, views }: Client) => world?.catalogue && views.bag;

export const PANELS: Record<BuiltIn, Panel> = {
  bag: { title: "Bag", key: "I", Body: Bag, isOffered: hasBag },
  container: {
    title: "Container",
    heading: containerTitle,
    Body: Container,
    isOffered: ({ world, views }) => world?.catalogue && views.container,
  },
  crafting: {
    title: "Crafting",
    key: "K",
    Body: Crafting,
    isOffered: (client) => hasBag(client) && client.world?.catalogue?.recipes.size,
    waiting: ({ views }) => views.bag?.jobs.length,
  },
  trade: {
    title: "Trade",
    key: "T",
    Body: TradePanel,
    isOffered: hasBag,
    waiting: ({ views }) => (views.trade?.open ? 1 : views.trade?.asked_by.length),
  },
  dialogue: {
    title: "Dialogue",
    heading: speakerName,
    Body: DialoguePanel,
    isOffered: ({ views }) => views.dialogue,
  },
  journal: {
    title: "Journal",
    key: "H",
    Body: JournalPanel,
    isOffered: ({ views }) => views.journal,
  },
  people: {
    title: "People",
    key: "P",
    Body: People,
    isOffered: ({ views }) => views.company,
    waiting: ({ views }) => views.company?.invitations.length,
  },
  lobby: {
    title: "Lobby",
    key: "J",
    Body: LobbyPanel,
    isOffered: ({ views: { lobby } }) => lobby?.lobbies.length || lobby?.within,
    waiting: ({ views }) => (views.lobby?.waiting_for ? 1 : 0),
  },
  mail: {
    title: "Mail",
    key: "L",
    Body: Mail,
    isOffered: ({ views }) => views.account,
    waiting: countWaiting,
  },
  account: {
    title: "Account",
    key: "O",
    Body: AccountPanel,
    isOffered: ({ views }) => views.account,
  },
  appearance: {
    title: "Choose your look",
    Body: AppearancePanel,
    isOffered: ({ world }) => world?.actions.has(APPEARANCE),
  },
  moderation: { title: "Moderation", key: "U", Body: Moderation, isOffered: moderates },
  moment: { title: "Report a problem", Body: MomentPanel, isOffered: () => true },
};

/** Those that the player can open now. */
export function offered({ client, panels }: Desk): [PanelName, Panel & { key: string }][] {
  if (client.status.state !== "playing") return [];
  return [...panels].flatMap(([name, { key, ...panel }]) =>
    key && panel.isOffered(client) ? [[name, { ...panel, key }]] : [],
  );
}
