// The sheet that lists the shortcuts that hold on this page.
import { Fragment } from "preact";
import { Dialog } from "../widgets/dialog.js";
import { useStore } from "../widgets/store.js";
import { groups } from "./shortcuts.js";

export function Help({ onClose }: { onClose(): void }) {
  const all = useStore(groups);
  const titles = [...new Set(all.map(({ title }) => title))];
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose} isWide>
      <div class="shortcuts">
        {titles.map((title) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {all
                .flatMap((group) => (group.title === title ? group.shortcuts : []))
                .map(({ keys, does }) => (
                  <Fragment key={keys}>
                    <dt>
                      {keys.split(" ").map((key) => (
                        <kbd>{key.replace(/\b[a-z]$/, (letter) => letter.toUpperCase())}</kbd>
                      ))}
                    </dt>
                    <dd>{does}</dd>
                  </Fragment>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
