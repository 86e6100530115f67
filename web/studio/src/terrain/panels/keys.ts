// The editor's keyboard shortcuts.
import { type Shortcut, useShortcuts } from "../../shell/shortcuts.js";
import { SHAPES } from "../brushes/footprint.js";
import type { Editor } from "../editor.js";
import { sizeRangeM, type Tool, TOOLS } from "../settings.js";

/** In 64ths of a turn. */
export const TURN_STEPS = 4;

export function useEditorKeys(editor: Editor, goTo: (() => void) | undefined): void {
  const resize = (factor: number) => {
    const { sizeM } = editor.settings;
    const [leastM, mostM] = sizeRangeM(editor.ground.stepM("heights"));
    const wantedM = (factor > 1 ? Math.ceil : Math.floor)(sizeM * factor);
    editor.set({ sizeM: Math.min(Math.max(wantedM, leastM), mostM) });
  };
  const press = (by: number) => {
    const key = editor.settings.tool === "paint" ? "opacity" : "strength";
    editor.set({ [key]: Math.min(Math.max(editor.settings[key] + by, 0.05), 1) });
  };
  const reshape = () =>
    editor.set({ shape: SHAPES[(SHAPES.indexOf(editor.settings.shape) + 1) % SHAPES.length] });
  const tools = Object.entries(TOOLS).map(([tool, { key, title }]): Shortcut => ({
    keys: key,
    does: title,
    run: () => editor.set({ tool: tool as Tool }),
  }));
  const ofSelection = (run: () => void) => () => editor.settings.tool === "select" && run();
  useShortcuts("Tools", tools);
  useShortcuts("Terrain", [
    { keys: "[", does: "Smaller brush", run: () => resize(0.8) },
    { keys: "]", does: "Larger brush", run: () => resize(1.25) },
    { keys: "-", does: "Less strength or opacity", run: () => press(-0.1) },
    { keys: "=", does: "More strength or opacity", run: () => press(0.1) },
    { keys: "b", does: "Next brush shape", run: reshape },
    {
      keys: "r",
      does: "Turn the selection right",
      run: ofSelection(() => editor.turnSelection(-TURN_STEPS)),
    },
    {
      keys: "Shift+r",
      does: "Turn it left",
      run: ofSelection(() => editor.turnSelection(TURN_STEPS)),
    },
    { keys: "Delete", does: "Remove it", run: ofSelection(() => editor.removeSelection()) },
    { keys: "Backspace", does: "Remove it", run: ofSelection(() => editor.removeSelection()) },
    { keys: "Escape", does: "Cancel the stroke, or select nothing", run: () => editor.cancel() },
    { keys: "Ctrl+z", does: "Undo", run: () => editor.step("undo") },
    { keys: "Ctrl+Shift+z", does: "Redo", run: () => editor.step("redo") },
    ...(goTo ? [{ keys: "f", does: "Go to a place or a player", run: goTo }] : []),
  ]);
}
