// The editor at work on the live world or on one template: its bar, its tools and its view.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Applied } from "../api/land.js";
import { asRefusal } from "../server/calls.js";
import { useStudio } from "../shell/studio.js";
import { useRedraw, Viewport } from "../spectator/viewport.js";
import { IconButton } from "../widgets/controls.js";
import { plural } from "../widgets/format.js";
import { Page } from "../widgets/layout.js";
import { toast } from "../widgets/toasts.js";
import { Editor } from "./editor.js";
import { useEditorKeys } from "./panels/keys.js";
import { ModelDialog, useDroppedFile } from "./panels/models.js";
import { PlaceDialog, useRememberedPlace } from "./panels/places.js";
import { StatusBar } from "./panels/status.js";
import { Toolbox } from "./panels/toolbox.js";

/** Other editors' strokes show within about this long. */
const WORLD_EVERY_MS = 1000;

export function Workbench(props: { template: string | undefined; choice: ComponentChildren }) {
  const { world, reloadWorld } = useStudio();
  const redraw = useRedraw();
  const [saved, setSaved] = useState<string[]>([]);
  const [editor] = useState(() => {
    const onApplied = ({ files, conflicts }: Applied) => {
      setSaved(files);
      if (conflicts === 0) return;
      toast(`Someone else had changed ${plural(conflicts, "object")}, which stayed.`, "warn");
    };
    const onFailure = (error: unknown) =>
      toast(`The stroke was not saved. ${asRefusal(error).message}`, "bad");
    return new Editor(props.template, { onChange: redraw, onApplied, onFailure });
  });
  const [isGoing, setGoing] = useState(false);
  const [model, setModel] = useState<File>();
  const isDropping = useDroppedFile(setModel);
  const isLive = props.template === undefined;

  useEffect(() => editor.follow(world), [world]);
  useEffect(() => {
    const timer = setInterval(reloadWorld, WORLD_EVERY_MS);
    return () => clearInterval(timer);
  }, []);
  useRememberedPlace(editor);
  useEditorKeys(editor, isLive ? () => setGoing(true) : undefined);

  const tools = (
    <>
      {props.choice}
      <div class="row">
        {(["undo", "redo"] as const).map((way) => (
          <IconButton
            icon={way}
            label={way === "undo" ? "Undo" : "Redo"}
            disabled={!editor.ledger.can(way)}
            onClick={() => editor.step(way)}
          />
        ))}
      </div>
      {isLive && <button onClick={() => setGoing(true)}>Go to…</button>}
      <span class="spacer" />
      <span class="muted" role="status" title={saved.join("\n")}>
        {editor.ledger.waiting > 0
          ? "Saving…"
          : saved.length > 0 && `Saved ${plural(saved.length, "file")}`}
      </span>
    </>
  );
  return (
    <Page title="Terrain" tools={tools}>
      <Toolbox editor={editor} onModel={setModel} />
      <div class="stage terrain">
        <Viewport
          spectator={editor.spectator}
          label="The land"
          onOpen={(surface, signal) => editor.listen(surface, signal)}
        >
          {isDropping && <div class="dropping">Drop a GLB to add it as an object</div>}
        </Viewport>
        <StatusBar editor={editor} />
      </div>
      {isGoing && <PlaceDialog editor={editor} onClose={() => setGoing(false)} />}
      {model && <ModelDialog editor={editor} file={model} onClose={() => setModel(undefined)} />}
    </Page>
  );
}
