// The item forge: a list of entries, their graph or their rolls, and an editor for one.
import { useState } from "preact/hooks";
import type { Section } from "../api/forge.js";
import { useAddress } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { useStudio } from "../shell/studio.js";
import { Dialog } from "../widgets/dialog.js";
import { plural } from "../widgets/format.js";
import { Page } from "../widgets/layout.js";
import { Answered, Empty } from "../widgets/states.js";
import { type Bench, BenchContext, unsaved, useForge } from "./bench.js";
import { Conflicts } from "./conflicts.js";
import { find } from "./drafts.js";
import { Editor } from "./editor.js";
import "./forge.css";
import { CraftingGraph } from "./graph.js";
import { Problems } from "./problems.js";
import { Role } from "./roles.js";
import { Rolls } from "./rolls.js";
import { Shelf, SHELVES, type ShelfName } from "./shelf.js";

export default function ForgePage() {
  const { world } = useStudio();
  const { asked, save, isSaving } = useForge();
  const [sheet, setSheet] = useState<"conflicts" | "discard">();
  const close = () => setSheet(undefined);
  const { edits = [], conflicts = [], problems = [] } = asked.value ?? {};
  const isFatal = problems.some(({ is_fatal }) => is_fatal);
  const canSave = edits.length > 0 && !isSaving && !world.is_packed;

  async function submit() {
    if (canSave && (conflicts.length > 0 || (await save()))) setSheet("conflicts");
  }

  useShortcuts("Item forge", [{ keys: "Ctrl+s", does: "Save", run: submit, whileTyping: true }]);
  const tools = (
    <>
      {world.is_packed && <span class="badge warn">A packed world cannot be saved to</span>}
      <span class="spacer" />
      {conflicts.length > 0 && (
        <button class="warn" onClick={() => setSheet("conflicts")}>
          Resolve {plural(conflicts.length, "conflict")}
        </button>
      )}
      <span class="muted" role="status">
        {edits.length > 0 ? plural(edits.length, "unsaved change") : "All saved"}
      </span>
      <button disabled={edits.length === 0} onClick={() => setSheet("discard")}>
        Discard
      </button>
      <button
        class="primary"
        title={isFatal ? "The errors below must be put right first" : "Save (Ctrl+S)"}
        disabled={!canSave || isFatal}
        onClick={submit}
      >
        Save
      </button>
    </>
  );
  return (
    <Page title="Item forge" tools={tools}>
      <div class="stage">
        <Answered asked={asked}>
          {(bench) => (
            <BenchContext.Provider value={bench}>
              <Workbench bench={bench} />
              {sheet === "conflicts" && <Conflicts onClose={close} />}
            </BenchContext.Provider>
          )}
        </Answered>
      </div>
      {sheet === "discard" && (
        <Dialog
          title={`Discard ${plural(edits.length, "unsaved change")}?`}
          action="Discard"
          isDangerous
          onSubmit={() => unsaved.set([])}
          onClose={close}
        />
      )}
    </Page>
  );
}

function Workbench({ bench }: { bench: Bench }) {
  const { params } = useAddress();
  const shelf: ShelfName = SHELVES.find(([name]) => name === params.section)?.[0] ?? "item";
  const { name } = params;
  const draft = name ? find(bench.drafts, { section: shelf as Section, name }) : undefined;
  return (
    <div class="page forge">
      <Shelf shelf={shelf} chosen={name} />
      <div class="stage">
        {shelf !== "loot" ? (
          <CraftingGraph chosen={name ? { section: shelf, name } : undefined} />
        ) : draft && draft.state !== "deleted" ? (
          <Rolls key={name} table={draft.name} />
        ) : (
          <Empty title="Choose a loot table">It is rolled 1,000 times, again as you edit it.</Empty>
        )}
        <Problems />
      </div>
      {name && (shelf === "role" || draft) && (
        <aside key={`${shelf}.${name}`} class="side" aria-label="Editor">
          {draft ? <Editor draft={draft} /> : <Role name={name} />}
        </aside>
      )}
    </div>
  );
}
