// Short messages in a corner, about what has just been done or has failed.
import { asRefusal } from "../server/calls.js";
import { IconButton } from "./controls.js";
import { Store, useStore } from "./store.js";

const LIFE_MS = { good: 3500, warn: 7000, bad: 9000 };
const MOST = 4;

interface Toast {
  text: string;
  tone: keyof typeof LIFE_MS;
}

const toasts = new Store<Toast[]>([]);

export function toast(text: string, tone: Toast["tone"] = "good"): void {
  const added = { text, tone };
  toasts.set([...toasts.value.filter((other) => other.text !== text), added].slice(-MOST));
  setTimeout(dismiss, LIFE_MS[tone], added);
}

/** Says `done`, or why the work failed. Resolves to whether it succeeded. */
export async function attempt(work: Promise<unknown>, done?: string): Promise<boolean> {
  try {
    await work;
    if (done) toast(done);
    return true;
  } catch (error) {
    toast(asRefusal(error).message, "bad");
    return false;
  }
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {useStore(toasts).map((shown) => (
        <div key={shown.text} class={`toast notice ${shown.tone}`}>
          <span>{shown.text}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  );
}

function dismiss(gone: Toast): void {
  toasts.set(toasts.value.filter((other) => other !== gone));
}
