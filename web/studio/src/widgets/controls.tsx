// Labelled fields, choices and buttons.
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { Icon, type IconName } from "./icons.js";

export type Options<T> = readonly (readonly [value: T, label: string])[];

interface Choosing<T> {
  label: string;
  value: T;
  options: Options<T>;
  onChange(value: NoInfer<T>): void;
}

/** As a `ref`: `autofocus` works only once in a page's life. */
export function focusOnShow(element: HTMLElement | null): void {
  if (element) queueMicrotask(() => element.focus());
}

/** A label above one control, or in a toolbar beside it. */
export function Field(props: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label>
        <span>{props.label}</span>
        {props.children}
      </label>
      {props.hint && <small class="muted">{props.hint}</small>}
    </div>
  );
}

export function Select<T extends string | number>({
  label,
  value,
  options,
  onChange,
}: Choosing<T>) {
  return (
    <select
      aria-label={label}
      value={String(value)}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex][0])}
    >
      {options.map(([option, text]) => (
        <option key={option} value={String(option)}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A `Select` with its label shown. */
export function Choice<T extends string | number>(props: Choosing<T>) {
  return (
    <Field label={props.label}>
      <Select {...props} />
    </Field>
  );
}

/** A few choices side by side, of which one is pressed. */
export function Segments<T extends string | number>(props: Choosing<T>) {
  return (
    <div class="segments" role="group" aria-label={props.label}>
      {props.options.map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === props.value}
          onClick={() => props.onChange(option)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

export function Toggle(props: { label: string; value: boolean; onChange(value: boolean): void }) {
  return (
    <label class="toggle">
      <input
        type="checkbox"
        checked={props.value}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

export function IconButton(props: {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick(): void;
}) {
  const { icon, label, ...rest } = props;
  return (
    <button type="button" class="bare" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

export function FileButton(props: { label: string; accept?: string; onFile(file: File): void }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        <Icon name="upload" /> {props.label}
      </button>
      <input
        ref={input}
        type="file"
        accept={props.accept}
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) props.onFile(file);
          currentTarget.value = "";
        }}
      />
    </>
  );
}
