// What the server tells one player of their account, items, quests and company. Keys are as on the wire.

/** Each is absent until it has come, and while it is `null`. */
export interface Views {
  readonly account?: Account;
  readonly company?: Company;
  /** Oldest first. */
  readonly mail?: readonly Letter[];
  /** Only in a world that has lobbies. */
  readonly lobby?: Lobbies;
  readonly bag?: Inventory;
  /** The one that is open. */
  readonly container?: Inventory;
  readonly trade?: Trading;
  /** Only in a world that has quests. */
  readonly journal?: Journal;
  /** The last answer to `quests.talk` or `quests.choose`. It stays when the player walks away. */
  readonly dialogue?: Dialogue;
}

export type Role = "player" | "builder" | "moderator" | "admin";

/** An id is that of the player's avatar, in digits. */
export interface Person {
  readonly id: string;
  readonly name: string;
  /** Anyone can take a guest's name. The server's views always say. */
  readonly guest?: boolean;
}

/** Times are Unix seconds, and 0 is none. */
export interface Account extends Person {
  readonly guest: boolean;
  readonly role: Role;
  readonly muted_until_s: number;
  readonly banned_until_s: number;
  readonly reason: string;
}

export interface Member extends Person {
  readonly online: boolean;
}

/** A party or a guild. */
export interface Group {
  /** A member's id. */
  readonly leader: string;
  readonly members: readonly Member[];
}

export interface Company {
  readonly channels: readonly string[];
  /** A friend is `online` only once they have added this player too. */
  readonly friends: readonly Member[];
  readonly blocked: readonly Person[];
  readonly party: Group | null;
  readonly guild: (Group & { readonly name: string }) | null;
  readonly invitations: readonly {
    readonly kind: "friend" | "party" | "guild";
    readonly from: Person;
  }[];
}

export interface Letter {
  readonly id: number;
  /** The server's own are from nobody. */
  readonly from: Person | null;
  readonly text: string;
  readonly sent_s: number;
  readonly stacks: readonly Stack[];
}

/** A kind of instance. */
export interface Lobby {
  readonly name: string;
  readonly min_players: number;
  readonly max_players: number;
  /** How many wait for it. A party counts as one. */
  readonly queued: number;
}

export interface Instance {
  readonly id: number;
  readonly lobby: string;
  /** With those who are on their way to it. */
  readonly players: number;
}

/** It comes with the player's own changes. Other players' show after `lobby.list`. */
export interface Lobbies {
  /** Those that are listed, and up to 100 of their open instances. */
  readonly lobbies: readonly Lobby[];
  readonly instances: readonly Instance[];
  /** `null` in the open world. */
  readonly within: Instance | null;
  /** The lobby that the player is queued for, or on the way to. */
  readonly waiting_for: string | null;
}

export interface Stack {
  readonly id: number;
  readonly item: string;
  readonly count: number;
  readonly quality: number;
  readonly durability?: number;
  readonly max_durability?: number;
  /** What it was crafted from. */
  readonly parts?: readonly {
    readonly role: string;
    readonly item: string;
    readonly count: number;
    readonly quality: number;
  }[];
}

export interface CraftingJob {
  readonly id: number;
  readonly recipe: string;
  readonly seconds: number;
  /** As of the view's arrival. At zero the job waits for room in the bag. */
  readonly remaining_s: number;
}

export interface Inventory {
  readonly entity: string;
  readonly slots: number;
  readonly bulk: number;
  readonly max_bulk: number | null;
  /** The last ledger entry that changed it. */
  readonly entry: number;
  readonly stacks: readonly Stack[];
  readonly jobs: readonly CraftingJob[];
}

export interface Trade {
  readonly with: Person;
  /** Changes with either offer. `trade.confirm` names it. */
  readonly version: number;
  readonly mine: readonly Stack[];
  readonly theirs: readonly Stack[];
  readonly i_confirmed: boolean;
  readonly they_confirmed: boolean;
}

export interface Trading {
  readonly asked_by: readonly Person[];
  readonly open: Trade | null;
}

/** How many of each item or role. */
export type Counts = Readonly<Record<string, number>>;

export interface Dialogue {
  /** The speaker's id, in digits. */
  readonly npc: string;
  readonly name: string;
  /** By the world's clock. */
  readonly time_s: number;
  readonly lines: readonly string[];
  readonly choices: readonly Choice[];
}

/** `quests.choose` names its `quest` and `step`. */
export interface Choice {
  readonly quest: string;
  readonly step: string;
  readonly text: string;
  readonly takes: Counts;
  readonly gives: Counts;
  /** The items and roles that the player had too few of. */
  readonly lacks: readonly string[];
}

export interface Journal {
  /** Those that have begun. */
  readonly quests: readonly Quest[];
  /** The prefabs with whom a quest can begin. */
  readonly offers: readonly string[];
}

export interface Quest {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  readonly stage: "active" | "won" | "lost";
  /** In the order of the quest's file. */
  readonly log: readonly string[];
  readonly objectives: readonly Objective[];
}

export interface Objective {
  readonly step: string;
  readonly text: string;
  /** How many times of `count` it has been done. */
  readonly done: number;
  readonly count: number;
  /** What the bag must hold for it. */
  readonly items: Counts;
  /** The x and z of its place. */
  readonly marker: readonly [number, number] | null;
  /** The prefab to talk to. */
  readonly talk: string | null;
  /** That prefab, and all that extend it. */
  readonly speakers: readonly string[];
}
