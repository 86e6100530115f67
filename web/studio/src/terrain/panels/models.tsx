// Takes a GLB, dropped or picked, as a new object or as the model of one that exists.
import { useEffect, useState } from "preact/hooks";
import { upload } from "../../server/calls.js";
import { useStudio } from "../../shell/studio.js";
import { Field, focusOnShow } from "../../widgets/controls.js";
import { Dialog } from "../../widgets/dialog.js";
import { bytes } from "../../widgets/format.js";
import { Notice } from "../../widgets/states.js";
import { toast } from "../../widgets/toasts.js";
import type { Editor } from "../editor.js";

const MOST_BYTES = 32 << 20;

/** Returns whether a file is being dragged over the page. */
export function useDroppedFile(onFile: (file: File) => void): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const closing = new AbortController();
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover" || (event.type === "dragleave" && !!event.relatedTarget));
      const [file] = event.dataTransfer.files;
      if (event.type === "drop" && file) onFile(file);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, handle, { signal: closing.signal });
    return () => closing.abort();
  }, []);
  return isOver;
}

export function ModelDialog(props: { editor: Editor; file: File; onClose(): void }) {
  const { editor, file, onClose } = props;
  const { reloadWorld } = useStudio();
  const stem = file.name.replace(/\.[^.]*$/, "");
  const [name, setName] = useState(stem.toLowerCase().replace(/[^a-z\d]+/g, "_"));
  const known = [...(editor.ground.info?.objects.values() ?? [])].map((kind) => kind.name);
  const replaces = known.includes(name);
  const problem = problemWith(file);

  async function send() {
    const { kind, is_new } = await upload("land/objects", name, file);
    toast(is_new ? `Added ${name}. Click the land to place it.` : `Replaced ${name} everywhere.`);
    editor.set(is_new ? { kind, tool: "place" } : { kind });
    reloadWorld();
  }

  return (
    <Dialog
      title={`${file.name} (${bytes(file.size)})`}
      action={replaces ? "Replace everywhere" : "Add object"}
      isReady={name !== "" && !problem}
      isDangerous={replaces}
      onSubmit={send}
      onClose={onClose}
    >
      <Field
        label="Object's name"
        hint="Give a new name to add an object, or a known one to replace its model."
      >
        <input
          ref={focusOnShow}
          list="object-names"
          value={name}
          spellcheck={false}
          onInput={({ currentTarget }) => setName(currentTarget.value.trim())}
        />
      </Field>
      <datalist id="object-names">
        {known.map((option) => (
          <option value={option} />
        ))}
      </datalist>
      {problem && <Notice tone="bad">{problem}</Notice>}
      {replaces && !problem && (
        <Notice tone="warn">
          Every {name} in the world gets this model. Undo does not bring the old one back.
        </Notice>
      )}
    </Dialog>
  );
}

function problemWith({ name, size }: File): string | undefined {
  if (!/\.glb$/i.test(name)) return "This is not a GLB. Export the model as binary glTF (.glb).";
  return size > MOST_BYTES ? "A model may be at most 32 MiB." : undefined;
}
