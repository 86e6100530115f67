// The forge's state: the world's entries, the edits to them, and what the server makes of those.
import { createContext } from "preact";
import { useContext, useMemo, useRef, useState } from "preact/hooks";
import type { Catalogue, Edit, Finding, Items } from "../api/forge.js";
import { asRefusal, call } from "../server/calls.js";
import { type Asked, useAnswer, usePolling, useSettled } from "../server/hooks.js";
import { plural } from "../widgets/format.js";
import { Store, useStore } from "../widgets/store.js";
import { toast } from "../widgets/toasts.js";
import { conflictsOf, type Draft, draftsOf, withEdit } from "./drafts.js";

const CHECK_AFTER_MS = 250;
const RELOAD_MS = 5000;
const NOT_LIVE =
  "Saved, but the world has not taken it up. See Logs: a script may name what you removed.";

/** They outlive the page, so that a look at the map loses nothing. */
export const unsaved = new Store<Edit[]>([]);
addEventListener("beforeunload", (event) => unsaved.value.length > 0 && event.preventDefault());

export interface Bench {
  items: Items;
  drafts: Draft[];
  edits: Edit[];
  /** The edits, once typing has paused. */
  settled: Edit[];
  conflicts: Edit[];
  problems: Finding[];
  /** The last that had no fatal problem. */
  catalogue: Catalogue | null;
  isChecking: boolean;
  checkError: Error | null;
  change(change: Omit<Edit, "was">): void;
  reload(): void;
}

export const BenchContext = createContext<Bench | undefined>(undefined);

export function useBench(): Bench {
  const bench = useContext(BenchContext);
  if (!bench) throw new Error("a part of the forge was drawn without its bench");
  return bench;
}

/** `save` resolves to whether someone else's change was in the way. */
export function useForge(): { asked: Asked<Bench>; save(): Promise<boolean>; isSaving: boolean } {
  const [items, setItems] = useState<Items>();
  const [isSaving, setSaving] = useState(false);
  const load = async (signal: AbortSignal) => setItems(await call("items", {}, signal));
  // An answer that crossed a save would bring back what was there before.
  const { error, reload } = usePolling(load, RELOAD_MS, isSaving ? null : "");
  const edits = useStore(unsaved);
  const settled = useSettled(edits, CHECK_AFTER_MS);
  const conflicts = items && !isSaving ? conflictsOf(items.entries, edits) : [];
  const isEdited = edits.length > 0;
  const isCheckable = isEdited && !isSaving && settled.length > 0 && conflicts.length === 0;
  const check = useAnswer("items/check", isCheckable ? { edits: settled } : null);
  const checked = check.value ?? items;
  const catalogue = useRef<Catalogue | null>(null);
  catalogue.current = checked?.catalogue ?? catalogue.current;
  const drafts = useMemo(() => draftsOf(items?.entries ?? [], edits), [items, edits]);

  async function save(): Promise<boolean> {
    const sent = unsaved.value;
    setSaving(true);
    try {
      const saved = await call("items/save", { edits: sent });
      // What was typed meanwhile becomes an edit to what is now saved.
      const later = unsaved.value.filter((edit) => !sent.includes(edit));
      setItems(saved);
      unsaved.set(later.reduce<Edit[]>((all, edit) => withEdit(saved.entries, all, edit), []));
      if (!saved.is_live) toast(NOT_LIVE, "warn");
      else toast(`Saved ${plural(sent.length, "change")}`);
      return false;
    } catch (error) {
      const { status, message, problems } = asRefusal(error);
      const now = status === 409 && (await call("items", {}).catch(() => undefined));
      if (now) setItems(now);
      if (now && conflictsOf(now.entries, sent).length > 0) return true;
      toast(`Nothing was saved. ${problems[0]?.cause ?? message}`, "bad");
      return false;
    } finally {
      setSaving(false);
    }
  }

  const value: Bench | undefined = items && {
    ...{ items, drafts, edits, conflicts, reload },
    settled: isEdited ? settled : edits,
    problems: checked?.problems ?? [],
    catalogue: catalogue.current,
    isChecking: isCheckable && !check.error && check.isStale,
    checkError: check.error,
    change: (change) => unsaved.set(withEdit(items.entries, unsaved.value, change)),
  };
  return { asked: { value, error, reload, isStale: false }, save, isSaving };
}
