// A control for each sort of key in an entry. One that is emptied takes its key out of the file.
import { useState } from "preact/hooks";
import type { Json } from "../api/values.js";
import type { Written } from "../api/forge.js";
import { Field, IconButton } from "../widgets/controls.js";
import { NumberInput, TextInput } from "../widgets/inputs.js";
import { isSame, namesIn, tableIn, withKey } from "./drafts.js";

export interface Writing {
  written: Written;
  onWrite(written: Written): void;
}

interface Key extends Writing {
  name: string;
  label: string;
  /** What holds if it is left out. */
  fallback?: string;
  /** Which names are offered. */
  list?: "items" | "roles" | "stations";
}

export function TextKey({ name, label, fallback, list, written, onWrite }: Key) {
  return (
    <Field label={label}>
      <TextInput
        label={label}
        value={String(written[name] ?? "")}
        placeholder={fallback}
        list={list}
        onInput={(text) => onWrite(withKey(written, name, text || undefined))}
      />
    </Field>
  );
}

export function NumberKey(props: Key & { max?: number; isWhole?: boolean }) {
  const { name, label, written, max, isWhole } = props;
  return (
    <Field label={label}>
      <NumberInput
        {...{ label, max, isWhole }}
        min={0}
        value={asNumber(written[name])}
        placeholder={props.fallback}
        onInput={(amount) => props.onWrite(withKey(written, name, amount))}
      />
    </Field>
  );
}

export function NamesKey({ name, label, fallback, list, written, onWrite }: Key) {
  function write(text: string) {
    const names = text.split(",").flatMap((part) => part.trim() || []);
    onWrite(withKey(written, name, names.length > 0 ? names : undefined));
  }
  return (
    <Field label={label}>
      <TextInput
        label={label}
        value={namesIn(written[name]).join(", ")}
        placeholder={fallback}
        list={list}
        onInput={write}
      />
    </Field>
  );
}

/** A table from roles to counts, or with `holdsItems` to items. */
export function RolesKey(props: Key & { noun: string; holdsItems?: boolean }) {
  const { name, label, noun, holdsItems, written } = props;
  const table = tableIn(written[name]);
  // A table cannot hold a row with no name yet, nor two with the same.
  const [typed, setTyped] = useState<[string, Json][]>([]);
  const rows = isSame(tableOf(typed), table) ? typed : Object.entries(table);

  function write(changed: [string, Json][]) {
    setTyped(changed);
    const next = tableOf(changed);
    const isKept = Object.keys(next).length > 0 || name === "needs";
    props.onWrite(withKey(written, name, isKept ? next : undefined));
  }

  return (
    <fieldset class="rows">
      <legend class="muted">{label}</legend>
      {rows.map(([role, value], index) => {
        const set = (...row: [string, Json]) =>
          write(rows.map((old, at) => (at === index ? row : old)));
        const title = `${noun} ${index + 1}`;
        return (
          <div class="row">
            <TextInput
              label={title}
              value={role}
              placeholder="A role or an item"
              list="roles"
              onInput={(text) => set(text, value)}
            />
            {holdsItems ? (
              <TextInput
                label={`${title}: item`}
                value={String(value)}
                list="items"
                onInput={(text) => set(role, text)}
              />
            ) : (
              <NumberInput
                label={`${title}: count`}
                value={asNumber(value)}
                min={1}
                isWhole
                onInput={(amount) => set(role, amount ?? 1)}
              />
            )}
            <IconButton
              icon="close"
              label={`Remove ${title.toLowerCase()}`}
              onClick={() => write(rows.filter((_, at) => at !== index))}
            />
          </div>
        );
      })}
      <button type="button" onClick={() => write([...rows, ["", holdsItems ? "" : 1]])}>
        Add {noun.toLowerCase()}
      </button>
    </fieldset>
  );
}

export function asNumber(value: Json | undefined): number | undefined {
  return typeof value === "number" ? value : undefined;
}

function tableOf(rows: [string, Json][]): Written {
  return Object.fromEntries(rows.filter(([role]) => role.trim() !== ""));
}
