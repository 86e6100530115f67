// An item's icon, and the dialog that picks or uploads one.
import { useState } from "preact/hooks";
import type { Json } from "../api/values.js";
import { upload } from "../server/calls.js";
import { Field, FileButton } from "../widgets/controls.js";
import { Dialog } from "../widgets/dialog.js";
import { Notice } from "../widgets/states.js";
import { useBench } from "./bench.js";
import { withKey } from "./drafts.js";
import type { Writing } from "./keys.js";

export function iconAddress(path: string): string {
  return `/client/${path.split("/").map(encodeURIComponent).join("/")}`;
}

export function ItemIcon({ of: { icon, colour } }: { of: { icon?: Json; colour?: Json } }) {
  if (typeof icon === "string") return <img class="item-icon" src={iconAddress(icon)} alt="" />;
  return <i class="item-icon" style={{ backgroundColor: String(colour ?? "var(--rule)") }} />;
}

export function IconKey({ written, onWrite }: Writing) {
  const [isOpen, setOpen] = useState(false);
  function pick(icon: string | undefined) {
    onWrite(withKey(written, "icon", icon));
    setOpen(false);
  }
  return (
    <>
      <Field label="Icon">
        <button onClick={() => setOpen(true)}>
          <ItemIcon of={written} /> Choose…
        </button>
      </Field>
      {isOpen && <Picker chosen={written.icon} onPick={pick} onClose={() => setOpen(false)} />}
    </>
  );
}

function Picker(props: { chosen?: Json; onPick(icon: string | undefined): void; onClose(): void }) {
  const { items, reload } = useBench();
  const [cause, setCause] = useState<string>();

  async function add(file: File) {
    try {
      props.onPick((await upload("items/icons", file.name.replace(/[^\w.-]/g, "_"), file)).icon);
      reload();
    } catch (error) {
      setCause((error as Error).message);
    }
  }

  return (
    <Dialog title="Choose an icon" isWide onClose={props.onClose}>
      <div class="icons">
        <button type="button" aria-pressed={!props.chosen} onClick={() => props.onPick(undefined)}>
          <ItemIcon of={{}} /> <small>None</small>
        </button>
        {items.icons.map((icon) => (
          <button
            key={icon}
            type="button"
            title={icon}
            aria-pressed={icon === props.chosen}
            onClick={() => props.onPick(icon)}
          >
            <ItemIcon of={{ icon }} /> <small>{icon.split("/").at(-1)}</small>
          </button>
        ))}
      </div>
      <p class="row">
        <FileButton label="Upload" accept=".svg,.png,.jpg,.jpeg,.webp" onFile={add} />
        <span class="muted">An SVG, PNG, JPEG or WebP of up to 1 MiB.</span>
      </p>
      {cause && <Notice tone="bad">{cause}</Notice>}
    </Dialog>
  );
}
