// The open panels, each in its frame.
import { useLayoutEffect, useRef } from "preact/hooks";
import { isTextField } from "../controls/keys.js";
import type { PanelName } from "./desk.js";
import { useDesk } from "./hooks.js";
import { Icon } from "./icons.js";
import type { Panel } from "./list.js";
import { Reporting } from "./report.js";

export function Sheets() {
  const { client, opened, panels } = useDesk();
  if (client.status.state !== "playing") return null;
  return opened.flatMap((name) => {
    const panel = panels.get(name);
    return panel?.isOffered(client) ? <Sheet key={name} name={name} panel={panel} /> : [];
  });
}

function Sheet({ name, panel }: { name: PanelName; panel: Panel }) {
  const desk = useDesk();
  const sheet = useRef<HTMLElement>(null);
  const { Body, heading, icon, report } = panel;
  const title = heading?.(desk.client) ?? panel.title;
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
        <Icon name={name} path={icon} />
        <h2>{title}</h2>
        <button class="quiet" aria-label="Close" title="Close" onClick={() => desk.close(name)}>
          <Icon name="close" />
        </button>
      </header>
      <Reporting said={report}>
        <div class="body column">
          <Body />
        </div>
      </Reporting>
    </section>
  );
}
