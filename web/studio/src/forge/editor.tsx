// The form for an item or a recipe, and what every entry's form has round it.
import type { Written } from "../api/forge.js";
import { linkTo, setParams } from "../shell/address.js";
import { Choice, Field, IconButton, type Options, Toggle } from "../widgets/controls.js";
import { Section } from "../widgets/layout.js";
import { Notice } from "../widgets/states.js";
import { unsaved, useBench } from "./bench.js";
import { type Draft, find, keyOf, plainName, withKey } from "./drafts.js";
import { IconKey } from "./icons.js";
import { NamesKey, NumberKey, RolesKey, TextKey, type Writing } from "./keys.js";
import { LootForm } from "./loot.js";
import { rolesOf } from "./roles.js";

const USES: Options<string> = [
  ["", "Cannot be used"],
  ["consume", "Consumes it"],
  ["wear", "Wears it"],
  ["keep", "Keeps it"],
];
const FORMS = { item: ItemForm, recipe: RecipeForm, loot: LootForm };

export function Editor({ draft }: { draft: Draft }) {
  const { change } = useBench();
  const { section, name, written, state } = draft;
  const onWrite = (written: Written | null) => change({ section, name, written });
  const revert = () => unsaved.set(unsaved.value.filter((edit) => keyOf(edit) !== keyOf(draft)));
  const Form = FORMS[section];
  const close = <IconButton icon="close" label="Close" onClick={() => setParams({ name: null })} />;
  return (
    <Section title={keyOf(draft)} tools={close}>
      {state === "deleted" ? (
        <Notice tone="warn">It will be deleted when you save.</Notice>
      ) : (
        <Form {...{ name, written, onWrite }} />
      )}
      <footer class="row">
        <code class="muted spacer">{draft.file}</code>
        {(state === "changed" || state === "deleted") && <button onClick={revert}>Revert</button>}
        {state !== "deleted" && <button onClick={() => onWrite(null)}>Delete</button>}
      </footer>
      <Suggestions />
    </Section>
  );
}

function ItemForm({ name, ...writing }: Writing & { name: string }) {
  const { written, onWrite } = writing;
  return (
    <>
      <TextKey {...writing} name="label" label="Label" fallback={name} />
      <TextKey {...writing} name="description" label="Description" />
      <div class="abreast">
        <IconKey {...writing} />
        <Colour {...writing} />
      </div>
      <NamesKey {...writing} name="roles" label="Roles" fallback="Such as: handle, fuel" />
      <div class="abreast">
        <NumberKey {...writing} name="stack" label="Stack" fallback="1" isWhole />
        <NumberKey {...writing} name="bulk" label="Bulk" fallback="1" />
        <NumberKey {...writing} name="quality" label="Quality" fallback="50" max={100} isWhole />
      </div>
      <div class="abreast">
        <NumberKey {...writing} name="durability" label="Durability" fallback="None" isWhole />
        <Choice
          label="Use"
          value={String(written.use ?? "")}
          options={USES}
          onChange={(use) => onWrite(withKey(written, "use", use || undefined))}
        />
      </div>
      <RolesKey {...writing} name="repair" label="Repaired with" noun="Material" />
      <NamesKey {...writing} name="was" label="Old names" />
      <Toggle
        label="Scripts also hand it out"
        value={written.found === true}
        onChange={(found) => onWrite(withKey(written, "found", found || undefined))}
      />
    </>
  );
}

function Colour({ written, onWrite }: Writing) {
  const set = (colour?: string) => onWrite(withKey(written, "colour", colour));
  return (
    <div class="row colour">
      <Field label="Colour">
        <input
          type="color"
          class={written.colour ? "" : "unset"}
          value={String(written.colour ?? "#808080")}
          onInput={({ currentTarget }) => set(currentTarget.value)}
        />
      </Field>
      {written.colour && <IconButton icon="close" label="No colour" onClick={() => set()} />}
    </div>
  );
}

function RecipeForm({ name, ...writing }: Writing & { name: string }) {
  const { drafts, change } = useBench();
  const made = { section: "item", name: plainName(String(writing.written.makes ?? name)) } as const;
  return (
    <>
      <div class="abreast">
        <TextKey {...writing} name="makes" label="Makes" fallback={name} list="items" />
        <NumberKey {...writing} name="count" label="Count" fallback="1" isWhole />
      </div>
      {find(drafts, made) ? (
        <a href={linkTo("items", made)}>Edit the item {made.name}</a>
      ) : (
        <button onClick={() => change({ ...made, written: {} })}>Add the item {made.name}</button>
      )}
      <RolesKey {...writing} name="needs" label="Needs" noun="Part" />
      <div class="abreast">
        <TextKey {...writing} name="tool" label="Tool" fallback="None" list="roles" />
        <TextKey {...writing} name="station" label="Station" fallback="None" list="stations" />
        <NumberKey {...writing} name="seconds" label="Seconds" fallback="0" />
      </div>
    </>
  );
}

function Suggestions() {
  const { drafts, items } = useBench();
  const names = drafts.flatMap(({ section, name }) => (section === "item" ? name : []));
  const lists = { items: names, roles: [...rolesOf(drafts), ...names], stations: items.stations };
  return (
    <>
      {Object.entries(lists).map(([id, values]) => (
        <datalist key={id} id={id}>
          {[...new Set(values)].map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      ))}
    </>
  );
}
