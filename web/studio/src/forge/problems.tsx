// What the server finds wrong with the entries as they are being edited.
import { linkTo } from "../shell/address.js";
import { Section } from "../widgets/layout.js";
import { Notice } from "../widgets/states.js";
import { useBench } from "./bench.js";

export function Problems() {
  const { problems, isChecking, checkError, conflicts } = useBench();
  const sorted = [...problems].sort((a, b) => Number(b.is_fatal) - Number(a.is_fatal));
  const cause =
    conflicts.length > 0 ? "Resolve the conflicts to check again." : checkError?.message;
  return (
    <div class="problems" aria-busy={isChecking}>
      <Section title="Problems" tools={isChecking && <small class="loading">Checking…</small>}>
        {cause && <Notice tone="bad">{cause}</Notice>}
        {!cause && sorted.length === 0 && <p class="good">None</p>}
        {sorted.map(({ entry, cause, help, file, line, is_fatal }) => {
          const [section, name] = entry?.split(".") ?? [];
          return (
            <div class="problem">
              <span class={`badge ${is_fatal ? "bad" : "warn"}`}>
                {is_fatal ? "error" : "warning"}
              </span>
              <p>
                {entry && <a href={linkTo("items", { section, name })}>{entry}</a>} {cause}
                <small class="muted">
                  {help && `${help} · `}
                  {file}
                  {line && `:${line}`}
                </small>
              </p>
            </div>
          );
        })}
      </Section>
    </div>
  );
}
