// The sheet that lists the shortcuts that hold on this page.
import { Fragment } from "preact";
import { Dialog } from "../widgets/dialog.js";
import { useStore } from "../widgets/store.js";
import { groups } from "./shortcuts.js";

const SIGNS: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

export function Help({ onClose }: { onClose(): void }) {
  const all = useStore(groups);
  const titles = [...new Set(all.map(({ title }) => title))];
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose} isWide>
      <div class="shortcuts">
        {titles.map((title) => {
          const shortcuts = all.flatMap((group) => (group.title === title ? group.shortcuts : []));
          const keysFor = (deed: string) =>
            new Set(shortcuts.flatMap(({ keys, does }) => (does === deed ? keys : [])));
          return (
            <section key={title}>
              <h3>{title}</h3>
              <dl>
                {[...new Set(shortcuts.map(({ does }) => does))].map((does) => (
                  <Fragment key={does}>
                    <dt>
                      {[...keysFor(does)].map((keys) => (
                        <kbd>{printed(keys)}</kbd>
                      ))}
                    </dt>
                    <dd>{does}</dd>
                  </Fragment>
                ))}
              </dl>
            </section>
          );
        })}
      </div>
    </Dialog>
  );
}

function printed(keys: string): string {
  return keys
    .replace(/Arrow\w+|Escape/g, (name) => SIGNS[name])
    .replace(/\b[a-z]\b/g, (letter) => letter.toUpperCase())
    .replace(/^G /, "G then ");
}
