// The report key's form: has the server save what has just happened, with a note.
import { useLayoutEffect, useRef } from "preact/hooks";
import { clipField } from "../text.js";
import { useDesk } from "./hooks.js";
import { useAttempt } from "./report.js";
import { Field, Form, type Values } from "./widgets.js";

const MAX_NOTE_BYTES = 500;

export function MomentPanel() {
  const [desk, attempt] = [useDesk(), useAttempt()];
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => body.current?.querySelector("input")?.focus(), []);
  const send = ({ note }: Values) =>
    attempt(async () => `Saved as ${await desk.client.reportMoment(note.trim())}`);
  return (
    <div ref={body} class="column">
      <p class="hint">
        The 30 seconds before you send this are saved for the world's makers to watch, so be brief.
      </p>
      <Form submit="Send report" onSubmit={send}>
        <Field
          label="What went wrong?"
          name="note"
          required={false}
          onInput={({ currentTarget }) => clipField(currentTarget, MAX_NOTE_BYTES)}
        />
      </Form>
    </div>
  );
}
