// The form for a loot table.
import type { Written } from "../api/forge.js";
import { Field, IconButton, Select } from "../widgets/controls.js";
import { NumberInput, TextInput } from "../widgets/inputs.js";
import { tableIn, withKey } from "./drafts.js";
import { asNumber, NumberKey, RolesKey, type Writing } from "./keys.js";

const SORTS = [
  ["item", "Item"],
  ["role", "Role"],
] as const;

export function LootForm({ written, onWrite }: Writing) {
  const entries = Array.isArray(written.entries) ? written.entries.map(tableIn) : [];
  const write = (changed: Written[]) => onWrite({ ...written, entries: changed });
  return (
    <>
      {entries.map((entry, index) => (
        <LootEntry
          label={`Entry ${index + 1}`}
          written={entry}
          onWrite={(changed) => write(entries.map((old) => (old === entry ? changed : old)))}
          onRemove={() => write(entries.filter((old) => old !== entry))}
        />
      ))}
      <button onClick={() => write([...entries, { item: "" }])}>Add entry</button>
    </>
  );
}

function LootEntry({ label, onRemove, ...writing }: Writing & { label: string; onRemove(): void }) {
  const { written, onWrite } = writing;
  const sort = "role" in written ? "role" : "item";
  const [least, most] = [written.count].flat().map(asNumber);

  function setCount(from: number | undefined, to: number | undefined) {
    onWrite(withKey(written, "count", to === undefined ? from : [from ?? 1, to]));
  }

  return (
    <div class="card" role="group" aria-label={label}>
      <div class="row">
        <Select
          label="Sort"
          value={sort}
          options={SORTS}
          onChange={(next) =>
            onWrite({ [next]: written[sort], ...withKey(written, sort, undefined) })
          }
        />
        <TextInput
          label="Name"
          value={String(written[sort] ?? "")}
          list={`${sort}s`}
          onInput={(name) => onWrite({ ...written, [sort]: name })}
        />
        <IconButton icon="close" label={`Remove ${label.toLowerCase()}`} onClick={onRemove} />
      </div>
      <div class="abreast">
        <NumberKey {...writing} name="chance" label="Chance" fallback="1" max={1} />
        <Field label="At least">
          <NumberInput
            label="At least"
            value={least}
            placeholder="1"
            isWhole
            onInput={(typed) => setCount(typed, most)}
          />
        </Field>
        <Field label="At most">
          <NumberInput
            label="At most"
            value={most}
            placeholder={String(least ?? 1)}
            isWhole
            onInput={(typed) => setCount(least, typed)}
          />
        </Field>
      </div>
      {sort === "item" && (
        <details open={"parts" in written}>
          <summary class="muted">Parts, if it is crafted</summary>
          <RolesKey
            {...writing}
            name="parts"
            label="The item in each role"
            noun="Part"
            holdsItems
          />
        </details>
      )}
    </div>
  );
}
