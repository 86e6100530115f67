// What each of a world's own keys does, gathered from its actions, its inputs and its client module.
import type { Client } from "@throng/client";
import { words } from "../text.js";
import { codeOf } from "./keys.js";
import { keyedActions } from "./offers.js";

export interface Use {
  key: string;
  /** Without it the use is not listed. */
  does?: string;
  isPrompt?: boolean;
  /** While it lasts, the key does nothing else. */
  isSole?: boolean;
}

export interface Binding {
  key: string;
  code: string;
  /** All that it does, for the key list. */
  does: string;
  /** What it does where there is no prompt: empty if nothing. */
  doesAnywhere: string;
  isSole: boolean;
}

export function declaredUses(client: Client): Use[] {
  const actions = keyedActions(client).map(({ key, name, prompt }) => ({
    key,
    does: words(prompt ?? name),
    isPrompt: prompt !== undefined,
  }));
  const inputs = [...(client.world?.inputs.values() ?? [])];
  return [
    ...actions,
    ...inputs.flatMap(({ key, name }) => (key ? { key, does: words(name) } : [])),
  ];
}

/** One for each key that has a listed use, in the order of their first uses. */
export function bindingsOf(uses: readonly Use[]): Binding[] {
  const codes = new Set(uses.flatMap(({ key, does }) => (does ? codeOf(key) : [])));
  return [...codes].map((code) => {
    const all = uses.filter(({ key }) => codeOf(key) === code);
    const sole = all.filter(({ isSole, does }) => isSole && does).slice(-1);
    const live = sole.length > 0 ? sole : all;
    const prompts = namesOf(live.filter(({ isPrompt }) => isPrompt));
    const others = namesOf(live.filter(({ isPrompt }) => !isPrompt));
    const does = [...new Set([...(prompts.length > 1 ? ["use"] : prompts), ...others])].join(" / ");
    return {
      key: all[0].key,
      code,
      does,
      doesAnywhere: others.join(" / "),
      isSole: sole.length > 0,
    };
  });
}

function namesOf(uses: Use[]): string[] {
  return [...new Set(uses.flatMap(({ does }) => does?.toLowerCase() || []))];
}
