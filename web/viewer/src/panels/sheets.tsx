// The open panels, each in its frame.
import { useLayoutEffect, useRef } from "preact/hooks";
import { isTextField } from "../controls/keys.js";
import type { PanelName } from "./desk.js";
import { useDesk } from "./hooks.js";
import { Icon } from "./icons.js";
import { PANELS } from "./list.js";
import { Reporting } from "./report.js";

export function Sheets() {
  const { client, opened } = useDesk();
  if (client.status.state !== "playing") return null;
  return opened
    .filter((name) => PANELS[name].isOffered(client))
    .map((name) => <Sheet key={name} name={name} />);
}

function Sheet({ name }: { name: PanelName }) {
  const desk = useDesk();
  const sheet = useRef<HTMLElement>(null);
  const { Body, heading } = PANELS[name];
  const title = heading?.(desk.client) ?? PANELS[name].title;
  useLayoutEffect(() => {
    const leads = name === desk.opened[0] || document.activeElement === document.body;
    if (leads && !isTextField(document.activeElement)) sheet.current?.focus();
  }, []);
  // After a click, Enter talks and Space does not press the same button again.
  const releaseButton = ({ detail }: MouseEvent) => {
    if (detail > 0 && document.activeElement?.matches(".sheet button:not(.slot, .danger)")) {
      sheet.current?.focus();
    }
  };
  return (
    <section
      ref={sheet}
      class={`sheet panel ${name}`}
      role="dialog"
      aria-label={title}
      tabIndex={-1}
      onClick={releaseButton}
    >
      <header>
        <Icon name={name} />
        <h2>{title}</h2>
        <button class="quiet" aria-label="Close" title="Close" onClick={() => desk.close(name)}>
          <Icon name="close" />
        </button>
      </header>
      <Reporting>
        <div class="body column">
          <Body />
        </div>
      </Reporting>
    </section>
  );
}
