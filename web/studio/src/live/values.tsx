// The editor for a value of each kind.
import type { ComponentChildren } from "preact";
import type { Id, Kind, Value } from "../api/values.js";
import { linkTo } from "../shell/address.js";
import { IconButton, Select } from "../widgets/controls.js";
import { NumberInput, TextInput } from "../widgets/inputs.js";
import { blankOf, inside, tidy } from "./kinds.js";

interface Props<K = Kind> {
  label: string;
  kind: K;
  value: Value;
  onChange(value: Value): void;
}

export function EntityLink({ id, children }: { id: Id; children?: ComponentChildren }) {
  return <a href={linkTo("map", { id })}>{children ?? id}</a>;
}

export function ValueEditor(props: Props) {
  const { label, kind, value, onChange } = props;
  switch (kind.type) {
    case "bool":
      return (
        <input
          type="checkbox"
          aria-label={label}
          checked={value === true}
          onChange={({ currentTarget }) => onChange(currentTarget.checked)}
        />
      );
    case "int":
    case "number":
      return <Amount {...props} />;
    case "enum": {
      const options = kind.options.map((option) => [option, option] as const);
      return <Select label={label} value={String(value)} options={options} onChange={onChange} />;
    }
    case "text":
      return <TextInput label={label} value={String(value)} onInput={onChange} />;
    case "entity":
      return <Reference {...props} />;
    case "position":
    case "vector":
      return <Vector {...props} />;
    case "list":
      return <List {...props} kind={kind} />;
    case "map":
      return <Pairs {...props} kind={kind} />;
    case "record":
      return <Fields {...props} kind={kind} />;
  }
}

function Amount({ label, kind, value, onChange }: Props) {
  return (
    <NumberInput
      label={label}
      value={tidy(Number(value))}
      {...("min" in kind && { min: tidy(kind.min), max: tidy(kind.max) })}
      isWhole={kind.type === "int"}
      required
      onInput={(typed) => onChange(typed ?? value)}
    />
  );
}

function Reference({ label, value, onChange }: Props) {
  const id = inside<Id | null>(value, "entity");
  return (
    <div class="row">
      <TextInput
        label={label}
        value={id ?? ""}
        placeholder="No entity"
        pattern="\d*"
        onInput={(text) => onChange({ entity: text || null })}
      />
      {id && <EntityLink id={id}>Go</EntityLink>}
    </div>
  );
}

function Vector({ label, kind, value, onChange }: Props) {
  const parts = inside<Value[]>(value, "vector") ?? [0, 0, 0];
  return (
    <div class="row">
      {parts.map((part, axis) => (
        <Amount
          label={`${label} ${"xyz"[axis]}`}
          kind={kind}
          value={part}
          onChange={(typed) => onChange({ vector: replaced(parts, axis, typed) })}
        />
      ))}
    </div>
  );
}

function List({ label, kind, value, onChange }: Props<Kind & { type: "list" }>) {
  return (
    <Elements
      {...{ label, onChange }}
      elements={Array.isArray(value) ? value : []}
      blank={blankOf(kind.of)}
      most={kind.max}
      edit={(editing) => <ValueEditor {...editing} kind={kind.of} />}
    />
  );
}

function Pairs({ label, kind, value, onChange }: Props<Kind & { type: "map" }>) {
  return (
    <Elements
      label={label}
      elements={inside<Value[]>(value, "map") ?? []}
      blank={[blankOf(kind.key), blankOf(kind.value)]}
      most={kind.max}
      onChange={(map) => onChange({ map })}
      edit={({ label, value: pair, onChange }) =>
        [kind.key, kind.value].map((half, index) => (
          <ValueEditor
            label={`${label} ${index === 0 ? "key" : "value"}`}
            kind={half}
            value={(pair as Value[])[index]}
            onChange={(typed) => onChange(replaced(pair as Value[], index, typed))}
          />
        ))
      }
    />
  );
}

function Fields({ label, kind, value, onChange }: Props<Kind & { type: "record" }>) {
  const record = inside<Record<string, Value>>(value, "record") ?? {};
  return (
    <div class="elements">
      {kind.fields.map((field) => (
        <div key={field.name} class="property">
          <span class="muted">{field.name}</span>
          <ValueEditor
            label={`${label} ${field.name}`}
            kind={field}
            value={record[field.name] ?? blankOf(field)}
            onChange={(typed) => onChange({ record: { ...record, [field.name]: typed } })}
          />
        </div>
      ))}
    </div>
  );
}

function Elements(props: {
  label: string;
  elements: Value[];
  blank: Value;
  most: number;
  edit(editing: Omit<Props, "kind">): ComponentChildren;
  onChange(elements: Value[]): void;
}) {
  const { label, elements, onChange } = props;
  return (
    <div class="elements">
      {elements.map((value, index) => (
        <div class="row">
          {props.edit({
            label: `${label} ${index + 1}`,
            value,
            onChange: (typed) => onChange(replaced(elements, index, typed)),
          })}
          <IconButton
            icon="close"
            label={`Remove ${label} ${index + 1}`}
            onClick={() => onChange(elements.filter((_, other) => other !== index))}
          />
        </div>
      ))}
      <IconButton
        icon="plus"
        label={`Add to ${label}`}
        disabled={elements.length >= props.most}
        onClick={() => onChange([...elements, props.blank])}
      />
    </div>
  );
}

function replaced(values: Value[], index: number, value: Value): Value[] {
  return values.map((old, other) => (other === index ? value : old));
}
