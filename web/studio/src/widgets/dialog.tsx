// A modal dialog, open for as long as it is drawn. With an action it is a form that Enter submits.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { asRefusal } from "../server/calls.js";
import { Notice } from "./states.js";

interface Props {
  title: string;
  children?: ComponentChildren;
  onClose(): void;
  /** The label of the button that submits. */
  action?: string;
  /** The dialog closes when this succeeds, and shows the cause when it throws. */
  onSubmit?(form: FormData): unknown;
  isReady?: boolean;
  isDangerous?: boolean;
  isWide?: boolean;
}

export function Dialog({ title, children, onClose, action, onSubmit, ...flags }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [cause, setCause] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    return () => element.close();
  }, []);

  async function submit(form: FormData) {
    setBusy(true);
    try {
      await onSubmit?.(form);
      onClose();
    } catch (error) {
      setCause(asRefusal(error).message);
    }
    setBusy(false);
  }

  return (
    <dialog ref={dialog} class={flags.isWide ? "wide" : ""} aria-label={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit(new FormData(event.currentTarget));
        }}
      >
        <h2>{title}</h2>
        {children}
        {cause && <Notice tone="bad">{cause}</Notice>}
        <footer>
          <button type="button" onClick={onClose}>
            {action ? "Cancel" : "Close"}
          </button>
          {action && (
            <button
              class={flags.isDangerous ? "danger" : "primary"}
              disabled={isBusy || flags.isReady === false}
            >
              {action}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
