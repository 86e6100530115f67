// What is shown in place of something that is loading, empty or has failed.
import type { ComponentChildren } from "preact";
import type { Asked } from "../server/hooks.js";

export function Loading({ what = "Loading" }: { what?: string }) {
  return (
    <div class="state loading" role="status">
      <i class="spinner" /> {what}…
    </div>
  );
}

/** Its children say what to do about it. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="state">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry?: () => void }) {
  return (
    <div class="state" role="alert">
      <strong class="bad">That did not work</strong>
      <p>{error.message}</p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Notice(props: { tone?: "good" | "warn" | "bad"; children: ComponentChildren }) {
  return (
    <div class={`notice ${props.tone ?? ""}`} role={props.tone === "bad" ? "alert" : "note"}>
      {props.children}
    </div>
  );
}

/** Draws an answer once there is one. A later failure is shown above the last good answer. */
export function Answered<T>(props: { asked: Asked<T>; children(value: T): ComponentChildren }) {
  const { value, error, isStale, reload } = props.asked;
  if (error && (value === undefined || isStale)) return <Failed error={error} retry={reload} />;
  if (value === undefined) return <Loading />;
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {props.children(value)}
    </>
  );
}
