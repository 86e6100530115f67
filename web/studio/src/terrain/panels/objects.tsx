// The kinds of object that can be placed, and what can be done with those that are selected.
import { FileButton } from "../../widgets/controls.js";
import { coordinates, count } from "../../widgets/format.js";
import { Facts, Section } from "../../widgets/layout.js";
import type { Editor } from "../editor.js";
import { kindOf, YAW_STEPS, yawOf } from "../objects/pixel.js";
import { TURN_STEPS } from "./keys.js";

export function Kinds({ editor, onModel }: { editor: Editor; onModel(file: File): void }) {
  const { listed } = editor.spectator.holdings.assets;
  const kinds = [...(editor.ground.info?.objects ?? [])];
  return (
    <Section title="Object" tools={<FileButton label="Add GLB" accept=".glb" onFile={onModel} />}>
      {kinds.length === 0 && <p class="muted">This world has none yet. Drop a GLB on this page.</p>}
      <div class="list">
        {kinds.map(([kind, { name, model = "" }]) => (
          <button aria-current={kind === editor.kind} onClick={() => editor.set({ kind })}>
            <i class="swatch" style={{ background: listed.get(model)?.colour ?? "var(--muted)" }} />
            <span class="name">{name}</span>
          </button>
        ))}
      </div>
    </Section>
  );
}

export function Selected({ editor }: { editor: Editor }) {
  const { ground, selection } = editor;
  const { objects } = selection;
  const nameOf = (pixel: number) => ground.info?.objects.get(kindOf(pixel))?.name ?? "unknown";
  const counts = new Map<string, number>();
  for (const { pixel } of objects) counts.set(nameOf(pixel), (counts.get(nameOf(pixel)) ?? 0) + 1);
  const [first] = objects;
  const atM = first && ground.spotOf(first.cell);
  const facts =
    objects.length === 1 && atM
      ? {
          Object: nameOf(first.pixel),
          "x, z": coordinates([atM.x, atM.z]),
          Yaw: `${count((yawOf(first.pixel) / YAW_STEPS) * 360)}°`,
        }
      : Object.fromEntries(counts);
  return (
    <Section title="Selection">
      {objects.length === 0 ? (
        <p class="muted">Nothing is selected.</p>
      ) : (
        <>
          <Facts of={facts} />
          <div class="row wraps">
            <button onClick={() => editor.turnSelection(TURN_STEPS)}>Turn left</button>
            <button onClick={() => editor.turnSelection(-TURN_STEPS)}>Turn right</button>
            <button onClick={() => editor.removeSelection()}>Remove</button>
          </div>
        </>
      )}
    </Section>
  );
}
