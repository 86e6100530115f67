// The list of one kind of entry, and the dialog that adds to it.
import { useState } from "preact/hooks";
import type { Section, Written } from "../api/forge.js";
import { go, linkTo, setParams } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { FilterBox } from "../shell/tools.js";
import { Choice, Field, Segments } from "../widgets/controls.js";
import { Dialog } from "../widgets/dialog.js";
import { Empty } from "../widgets/states.js";
import { useBench } from "./bench.js";
import { find, keyOf, plainName } from "./drafts.js";
import { ItemIcon } from "./icons.js";
import { rolesOf } from "./roles.js";

export const SHELVES = [
  ["item", "Items"],
  ["recipe", "Recipes"],
  ["loot", "Loot"],
  ["role", "Roles"],
] as const;
export const NOUNS = { item: "item", recipe: "recipe", loot: "loot table", role: "role" };
const BLANKS: Record<Section, Written> = { item: {}, recipe: { needs: {} }, loot: { entries: [] } };

export type ShelfName = (typeof SHELVES)[number][0];

export function Shelf({ shelf, chosen }: { shelf: ShelfName; chosen: string | undefined }) {
  const { drafts, problems } = useBench();
  const [filter, setFilter] = useState("");
  const [isAdding, setAdding] = useState(false);
  const all =
    shelf === "role"
      ? rolesOf(drafts).map((name) => ({ name, state: "saved", written: {} as Written }))
      : drafts.filter(({ section }) => section === shelf);
  const rows = all.filter(({ name, written }) =>
    plainName(`${name} ${written.label ?? ""}`).includes(plainName(filter)),
  );
  const index = rows.findIndex(({ name }) => plainName(name) === plainName(chosen ?? ""));
  const step = (by: number) => () => setParams({ name: rows[index + by]?.name ?? chosen });
  useShortcuts("Item forge", [
    { keys: "n", does: "New entry", run: () => setAdding(true) },
    { keys: "j", does: "Next entry", run: step(1) },
    { keys: "k", does: "Previous entry", run: step(-1) },
    { keys: "Escape", does: "Choose nothing", run: () => setParams({ name: null }) },
  ]);

  return (
    <aside class="side shelf section">
      <Segments
        label="Kind"
        value={shelf}
        options={SHELVES}
        onChange={(section) => go("items", { section })}
      />
      <FilterBox page="Item forge" onInput={setFilter} />
      <button onClick={() => setAdding(true)}>New {NOUNS[shelf]}</button>
      {rows.length === 0 && (
        <Empty title={all.length ? "Nothing matches" : `No ${NOUNS[shelf]}s yet`} />
      )}
      <div class="list">
        {rows.map(({ name, state, written }, at) => {
          const own = problems.filter(({ entry }) => entry === keyOf({ section: shelf, name }));
          return (
            <a
              key={name}
              href={linkTo("items", { section: shelf, name })}
              aria-current={at === index}
            >
              {shelf === "item" && <ItemIcon of={written} />}
              <span class="name">{name}</span>
              {state !== "saved" && <small class="muted">{state}</small>}
              {own.length > 0 && (
                <span class={`badge ${own.some(({ is_fatal }) => is_fatal) ? "bad" : "warn"}`}>
                  {own.length}
                </span>
              )}
            </a>
          );
        })}
      </div>
      {isAdding && <Adding shelf={shelf} onClose={() => setAdding(false)} />}
    </aside>
  );
}

function Adding({ shelf, onClose }: { shelf: ShelfName; onClose(): void }) {
  const { items, drafts, change } = useBench();
  const [file, setFile] = useState("");

  function add(form: FormData) {
    const name = plainName(String(form.get("name")));
    if (!/^\w+$/.test(name)) throw new Error("A name has only letters, digits and _.");
    if (shelf !== "role") {
      const named = { section: shelf, name };
      if (find(drafts, named)) throw new Error(`The ${NOUNS[shelf]} ${name} is already there.`);
      change({ ...named, file: file || undefined, written: BLANKS[shelf] });
    }
    go("items", { section: shelf, name });
  }

  const hint = shelf === "recipe" ? "By default it makes the item of the same name." : undefined;
  const files = items.files.map((path) => [path, path] as const);
  return (
    <Dialog title={`New ${NOUNS[shelf]}`} action="Add" onSubmit={add} onClose={onClose}>
      <Field label="Name" hint={hint}>
        <input name="name" autocomplete="off" required />
      </Field>
      {shelf !== "role" && files.length > 1 && (
        <Choice
          label="File"
          value={file}
          options={[["", "With most of its kind"], ...files]}
          onChange={setFile}
        />
      )}
    </Dialog>
  );
}
