// The line under the view: how the tool is used, and where the pointer is.
import { useEffect, useState } from "preact/hooks";
import type { Editor } from "../editor.js";
import { TOOLS } from "../settings.js";

const REFRESH_MS = 100;

export function StatusBar({ editor }: { editor: Editor }) {
  const [place, setPlace] = useState("");
  useEffect(() => {
    const timer = setInterval(() => setPlace(describe(editor)), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <footer class="status muted">
      <span>{TOOLS[editor.settings.tool].hint} Right-drag orbits, and WASD moves.</span>
      <span aria-label="Place">{place}</span>
    </footer>
  );
}

function describe({ pointer, spectator, ground }: Editor): string {
  const { x, y, z } = pointer?.atM ?? spectator.orbit.focusM;
  const tile = [x, z].map((metres) => Math.floor(metres / (ground.info?.tileM ?? 1))).join("_");
  const place = `x ${x.toFixed(1)}  y ${y.toFixed(1)}  z ${z.toFixed(1)}`;
  return ground.isTemplate ? place : `${place}  tile ${tile}`;
}
