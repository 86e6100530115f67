// Finds an entity by its name, its prefab or its id.
import { useRef, useState } from "preact/hooks";
import type { Dot } from "../api/live.js";
import { useAnswer, useSettled } from "../server/hooks.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { coordinates } from "../widgets/format.js";
import { Answered, Empty } from "../widgets/states.js";
import { KIND_COLOURS, nameOf } from "./layers.js";

export function Search({ onFind }: { onFind(dot: Dot): void }) {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [index, setIndex] = useState(0);
  const settled = useSettled(text.trim(), 120);
  const found = useAnswer("search", settled ? { text: settled } : null);
  const dots = (settled === text.trim() && !found.isStale && found.value?.dots) || [];
  useShortcuts("Live map", [{ keys: "/", does: "Search", run: () => input.current?.focus() }]);

  function choose(dot: Dot) {
    onFind(dot);
    input.current?.blur();
  }

  function handleKey(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && dots.length > 0) setIndex((index + step + dots.length) % dots.length);
    else if (event.key === "Enter" && dots[index]) choose(dots[index]);
    else if (event.key === "Escape") input.current?.blur();
    else return;
    event.preventDefault();
  }

  return (
    <div class="search">
      <input
        ref={input}
        role="combobox"
        aria-label="Search"
        aria-controls="found"
        aria-expanded={text !== ""}
        aria-activedescendant={`found-${index}`}
        placeholder="Find a name, prefab or id   /"
        value={text}
        onInput={({ currentTarget }) => (setText(currentTarget.value), setIndex(0))}
        onKeyDown={handleKey}
        onBlur={() => setText("")}
      />
      {text.trim() && (
        // A press here must not take the focus, which would close the list before the click.
        <div id="found" class="floating list" role="listbox" onMouseDown={keepFocus}>
          <Answered asked={found}>
            {({ dots }) =>
              dots.length === 0 ? (
                <Empty title="Nothing matches" />
              ) : (
                dots.map((dot, at) => (
                  <div
                    key={dot.id}
                    id={`found-${at}`}
                    role="option"
                    aria-selected={at === index}
                    ref={at === index ? reveal : undefined}
                    onClick={() => choose(dot)}
                  >
                    <DotLine dot={dot} />
                  </div>
                ))
              )
            }
          </Answered>
        </div>
      )}
    </div>
  );
}

export function DotLine({ dot }: { dot: Dot }) {
  return (
    <>
      <i class="swatch" style={{ background: KIND_COLOURS[dot.kind] }} />
      <span class="name">
        {nameOf(dot)} {dot.name && <small class="muted">{dot.prefab}</small>}
      </span>
      <small class="muted">
        {dot.instance > 0 && `instance ${dot.instance} · `}
        {coordinates([dot.at[0], dot.at[2]], 0)}
      </small>
    </>
  );
}

function keepFocus(event: Event): void {
  event.preventDefault();
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
