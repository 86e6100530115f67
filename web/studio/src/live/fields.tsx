// A component's fields, each of which follows the world until it is edited.
import { useState } from "preact/hooks";
import type { Id, Value } from "../api/values.js";
import type { Component } from "../api/live.js";
import { call } from "../server/calls.js";
import { Facts, Section } from "../widgets/layout.js";
import { attempt } from "../widgets/toasts.js";
import { printValue } from "./kinds.js";
import { ValueEditor } from "./values.js";

const AUDIENCES = {
  everyone: "sent to everyone",
  team: "sent to its team",
  owner: "sent to its owner",
  nobody: "not sent",
};

interface Props {
  id: Id;
  component: Component;
  reload(): void;
}

export function ComponentFields(props: Props) {
  const { name, audience, is_editable, fields } = props.component;
  const note = `${is_editable ? "" : "read only, "}${AUDIENCES[audience]}`;
  return (
    <Section title={name} tools={<small class="muted">{note}</small>}>
      {is_editable ? (
        fields.map((field) => <FieldForm key={field.name} field={field} {...props} />)
      ) : (
        <Facts
          of={Object.fromEntries(fields.map(({ name, value }) => [name, printValue(value)]))}
        />
      )}
    </Section>
  );
}

function FieldForm(props: Props & { field: Component["fields"][number] }) {
  const { id, component, field } = props;
  const [draft, setDraft] = useState<Value>();
  const isOneClick = field.kind.type === "bool" || field.kind.type === "enum";
  const isNested = ["list", "map", "record", "vector", "position"].includes(field.kind.type);

  async function set(value: Value): Promise<boolean> {
    const edit = { id, component: component.name, field: field.name, value };
    const isSet = await attempt(call("entity/set", edit), `Set ${component.name}.${field.name}`);
    props.reload();
    return isSet;
  }

  /** A field that keeps the focus keeps what was typed in it. */
  function finish() {
    (document.activeElement as HTMLElement | null)?.blur();
    setDraft(undefined);
  }

  return (
    <form
      class={`property ${isNested ? "nested" : ""}`}
      onKeyDown={(event) => event.key === "Escape" && finish()}
      onSubmit={async (event) => {
        event.preventDefault();
        if (draft !== undefined && (await set(draft))) finish();
      }}
    >
      <span class="muted">{field.name}</span>
      <ValueEditor
        label={field.name}
        kind={field.kind}
        value={draft ?? field.value}
        onChange={isOneClick ? set : setDraft}
      />
      {draft !== undefined && (
        <div class="row">
          <button class="primary">Set</button>
          <button type="button" onClick={finish}>
            Revert
          </button>
        </div>
      )}
    </form>
  );
}
