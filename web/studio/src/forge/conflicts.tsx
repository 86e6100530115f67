// Settles edits to entries that someone else has changed meanwhile.
import { useState } from "preact/hooks";
import type { Edit, Written } from "../api/forge.js";
import { Segments } from "../widgets/controls.js";
import { Dialog } from "../widgets/dialog.js";
import { Table } from "../widgets/table.js";
import { unsaved, useBench } from "./bench.js";
import { changedKeys, find, isSame, keyOf, rebased } from "./drafts.js";

const SIDES = [
  ["mine", "Keep my changes"],
  ["theirs", "Take theirs"],
] as const;

export function Conflicts({ onClose }: { onClose(): void }) {
  const { items, edits, conflicts } = useBench();
  const [sides, setSides] = useState<Record<string, "mine" | "theirs">>({});
  const theirsOf = (edit: Edit) => find(items.entries, edit)?.written ?? null;

  function resolve() {
    const kept = edits.filter((edit) => sides[keyOf(edit)] !== "theirs");
    const redone = kept.map((edit) => rebased(edit, theirsOf(edit)));
    unsaved.set(redone.filter(({ was, written }) => !isSame(was, written)));
  }

  return (
    <Dialog
      title="Someone else has changed these"
      action="Resolve"
      isWide
      onSubmit={resolve}
      onClose={onClose}
    >
      <p class="muted">
        Nothing has been saved. If you keep your changes, the keys that you did not touch take their
        new values.
      </p>
      {conflicts.map((edit) => {
        const [key, theirs] = [keyOf(edit), theirsOf(edit)];
        const mine = rebased(edit, theirs).written;
        const keys = [theirs, mine].flatMap((side) => changedKeys(edit.was ?? {}, side ?? {}));
        return (
          <div key={key} class="card">
            <div class="row">
              <h3 class="spacer">{key}</h3>
              <Segments
                label={key}
                value={sides[key] ?? "mine"}
                options={SIDES}
                onChange={(side) => setSides({ ...sides, [key]: side })}
              />
            </div>
            <Table
              label={key}
              rows={[...new Set(keys)]}
              empty="One of you has added or deleted it."
              columns={[
                { title: "Key", value: (name) => name },
                { title: "As you loaded it", value: (name) => printed(edit.was, name) },
                { title: "Theirs", value: (name) => printed(theirs, name) },
                { title: "With your changes", value: (name) => printed(mine, name) },
              ]}
            />
          </div>
        );
      })}
    </Dialog>
  );
}

function printed(written: Written | null, key: string): string {
  return written ? (JSON.stringify(written[key]) ?? "–") : "no entry";
}
