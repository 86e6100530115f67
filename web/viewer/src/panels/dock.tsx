// The row of buttons that open the panels and the chat.
import type { Help } from "../hud/help.js";
import { useDesk } from "./hooks.js";
import { Icon } from "./icons.js";
import { offered } from "./list.js";

export function Dock({ help }: { help: Help }) {
  const desk = useDesk();
  const { client, opened, chat } = desk;
  const panels = offered(desk);
  if (panels.length === 0) return null;
  // A click leaves the focus alone, so that Space still jumps.
  return (
    <nav class="panel" aria-label="Panels" onMouseDown={(event) => event.preventDefault()}>
      {panels.map(([name, { title, key, waiting, icon, ownsKey }]) => (
        <button
          key={name}
          aria-label={title}
          aria-pressed={opened.includes(name)}
          aria-keyshortcuts={ownsKey || help.isFree(key) ? key : undefined}
          onClick={() => desk.toggle(name)}
        >
          <Icon name={name} path={icon} />
          {(ownsKey || help.isFree(key)) && <kbd>{key}</kbd>}
          <span class="badge">{waiting?.(client) || ""}</span>
        </button>
      ))}
      <button aria-label="Chat" aria-keyshortcuts="Enter" onClick={() => chat.open()}>
        <Icon name="chat" />
      </button>
    </nav>
  );
}
