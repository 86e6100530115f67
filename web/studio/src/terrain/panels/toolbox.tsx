// The tools, and the settings of the one that is chosen.
import { Field, Segments } from "../../widgets/controls.js";
import { percent } from "../../widgets/format.js";
import { Section } from "../../widgets/layout.js";
import type { Editor } from "../editor.js";
import { sizeRangeM, type Tool, TOOLS } from "../settings.js";
import { Kinds, Selected } from "./objects.js";

/** Line drawings on the widgets' grid of 16. */
const ICONS: Record<Tool, string> = {
  raise: "M1.5 14C5 14 5 9 8 9s3 5 6.5 5M8 6.5v-5M5.5 4 8 1.5 10.5 4",
  lower: "M1.5 9.5C5 9.5 5 14 8 14s3-4.5 6.5-4.5M8 2v6M5.5 5.5 8 8l2.5-2.5",
  flatten: "M1.5 13.5 4.5 8h7l3 5.5M3 4.5h10",
  roughen: "M1.5 11 4 6l2 5 2.5-7 2 8 2-4.5 2 3",
  smooth: "M1.5 10C4 4 6 4.5 8 8s4 4 6.5-2",
  paint: "M14 2 7 8l1.5 1.5zM7 8c-4-.5-2.5 4.5-5 5.5 4 1 7-.5 6.5-4",
  place: "M8 1.5 3.5 11h9zM8 11v3.5",
  scatter: "M4 2 1.5 7h5zM12 4 9.5 9h5zM6.5 9.5 4 14.5h5z",
  clear: "M6 13.5h8M6 13.5l-4-4 7-7 5 5-6 6M5 6.5l5 5",
  select: "M3.5 2v10.5L6.5 10l2 4.5 2-1-2-4.5h4z",
};
const SHAPES = [
  ["round", "Round"],
  ["square", "Square"],
  ["plus", "Plus"],
] as const;
const MOST_SPACING_M = 40;

export function Toolbox({ editor, onModel }: { editor: Editor; onModel(file: File): void }) {
  const { tool } = editor.settings;
  const plants = tool === "place" || tool === "scatter";
  return (
    <aside class="side toolbox">
      <div class="section tools" role="group" aria-label="Tools">
        {Object.entries(TOOLS).map(([name, { title, key }]) => (
          <button
            aria-label={title}
            aria-pressed={name === tool}
            aria-keyshortcuts={key}
            onClick={() => editor.set({ tool: name as Tool })}
          >
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
              <path d={ICONS[name as Tool]} />
            </svg>
            {title} <small class="muted">{key}</small>
          </button>
        ))}
      </div>
      {tool === "select" ? <Selected editor={editor} /> : <Brush editor={editor} />}
      {tool === "paint" && <Textures editor={editor} />}
      {plants && <Kinds editor={editor} onModel={onModel} />}
    </aside>
  );
}

function Brush({ editor }: { editor: Editor }) {
  const { settings, ground } = editor;
  const { tool } = settings;
  const isForObjects = tool === "place" || tool === "scatter" || tool === "clear";
  const slider = (
    label: string,
    key: "sizeM" | "strength" | "softness" | "opacity" | "spacingM" | "variation",
    [min, max]: [number, number],
  ) => (
    <Field label={label}>
      <output aria-hidden="true">{max > 1 ? `${settings[key]} m` : percent(settings[key])}</output>
      <input
        type="range"
        aria-label={label}
        {...{ min, max, step: max > 1 ? 1 : 0.05, value: settings[key] }}
        onInput={({ currentTarget }) => editor.set({ [key]: currentTarget.valueAsNumber })}
      />
    </Field>
  );
  const spacings: [number, number] = [Math.ceil(ground.stepM("objects")), MOST_SPACING_M];
  return (
    <Section title={tool === "place" ? "Placing" : "Brush"}>
      {tool !== "place" && (
        <>
          <Segments
            label="Shape"
            value={settings.shape}
            options={SHAPES}
            onChange={(shape) => editor.set({ shape })}
          />
          {slider("Size", "sizeM", sizeRangeM(ground.stepM("heights")))}
        </>
      )}
      {tool === "paint" && slider("Opacity", "opacity", [0.05, 1])}
      {tool !== "paint" && !isForObjects && slider("Strength", "strength", [0.05, 1])}
      {!isForObjects && slider("Softness", "softness", [0, 1])}
      {tool === "scatter" && slider("Spacing", "spacingM", spacings)}
      {isForObjects && tool !== "clear" && slider("Varied rotation", "variation", [0, 1])}
    </Section>
  );
}

function Textures({ editor }: { editor: Editor }) {
  const { listed } = editor.spectator.holdings.assets;
  return (
    <Section title="Texture">
      <div class="list">
        {editor.ground.info?.textures.map(({ name, colour, image = "" }, texture) => (
          <button aria-current={texture === editor.texture} onClick={() => editor.set({ texture })}>
            <i class="swatch" style={{ background: listed.get(image)?.colour ?? colour }} />
            <span class="name">{name}</span>
          </button>
        ))}
      </div>
    </Section>
  );
}
