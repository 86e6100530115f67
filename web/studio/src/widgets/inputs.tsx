// Fields that keep what is being typed while their value changes under them.
import { useState } from "preact/hooks";

interface Typed {
  label: string;
  value: string;
  onInput(text: string): void;
  placeholder?: string;
  /** The id of a `datalist`. */
  list?: string;
  pattern?: string;
}

export function TextInput({ label, value, onInput, list, ...rest }: Typed) {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      {...rest}
      type="text"
      list={list as string}
      aria-label={label}
      autocomplete="off"
      spellcheck={false}
      value={typed ?? value}
      onInput={({ currentTarget }) => {
        setTyped(currentTarget.value);
        onInput(currentTarget.value);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

interface Counted {
  label: string;
  value: number | undefined;
  /** It gets undefined while the field is empty. */
  onInput(value: number | undefined): void;
  min?: number;
  max?: number;
  isWhole?: boolean;
  required?: boolean;
  placeholder?: string;
}

export function NumberInput({ label, value, onInput, isWhole, ...rest }: Counted) {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      {...rest}
      type="number"
      aria-label={label}
      step={isWhole ? 1 : "any"}
      value={typed ?? value ?? ""}
      onInput={({ currentTarget }) => {
        setTyped(currentTarget.value);
        onInput(currentTarget.value === "" ? undefined : currentTarget.valueAsNumber);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}
