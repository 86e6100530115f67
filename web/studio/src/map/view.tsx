// The world from above on a canvas, with whatever a page draws over it.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useStudio } from "../shell/studio.js";
import { coordinates, count } from "../widgets/format.js";
import { Store, useStore } from "../widgets/store.js";
import { fromScreen, type View } from "./lens.js";
import type { Pen } from "./paint.js";
import { type Pixel, Surface, type SurfaceProps } from "./surface.js";
import { drawLand, landNews } from "./tiles.js";

interface Props extends Omit<SurfaceProps, "onHover"> {
  /** How much of the land's light is taken away, from 0 to 1. */
  shade: number;
  /** Called before each frame, when the lens may still be moved. */
  prepare?(): void;
  /** Returns true to be called on the next frame too. */
  draw(pen: Pen, view: View): boolean | void;
  /** What to say beside the pointer. */
  describe?(at: Pixel): ComponentChildren;
}

/** It is drawn again whenever its page is. Its children lie over it. */
export function MapView({ shade, prepare, draw, describe, children, ...surface }: Props) {
  const { world } = useStudio();
  const { lens } = surface;
  const canvas = useRef<HTMLCanvasElement>(null);
  const frame = useRef(0);
  const [pointer] = useState(() => new Store<Pixel | null>(null));
  const paint = useRef(() => {});

  function redraw() {
    frame.current ||= requestAnimationFrame(() => paint.current());
  }

  paint.current = () => {
    prepare?.();
    frame.current = 0;
    const view = lens.value;
    const pen = view.width > 0 && canvas.current && clear(canvas.current, view);
    if (!pen) return;
    drawLand(pen, view, world);
    pen.fillStyle = `rgb(11 17 24 / ${shade})`;
    pen.fillRect(0, 0, view.width, view.height);
    if (draw(pen, view)) redraw();
  };
  useEffect(redraw);
  useEffect(() => lens.listen(redraw), [lens]);
  useEffect(() => landNews.listen(redraw), []);

  return (
    <div class="stage map">
      <Surface {...surface} onHover={(at) => pointer.set(at)}>
        <canvas ref={canvas} />
      </Surface>
      <Readout lens={lens} pointer={pointer} describe={describe} />
      {children}
    </div>
  );
}

/** The scale, and what is under the pointer. */
function Readout({ lens, pointer, describe }: Pick<Props, "lens" | "describe"> & Pointing) {
  const [view, at, land] = [useStore(lens), useStore(pointer), useStore(landNews)];
  const decade = 10 ** Math.floor(Math.log10(120 / view.scale));
  const lengthM = decade * ([5, 2].find((step) => step * decade * view.scale <= 120) ?? 1);
  const said = at && describe?.(at);
  return (
    <>
      <div class="floating scale">
        <i style={{ width: `${lengthM * view.scale}px` }} />
        {lengthM >= 1000 ? `${count(lengthM / 1000)} km` : `${lengthM} m`}
        {at && <span class="muted">{coordinates(fromScreen(view, ...at))}</span>}
        {land.isLoading && <span class="loading">Drawing the land…</span>}
        {land.fault && <span class="bad">The land is not drawn. {land.fault}</span>}
      </div>
      {said && (
        <div
          class={`floating tip ${at[0] > view.width - 220 ? "leftwards" : ""}`}
          style={{ left: `${at[0]}px`, top: `${at[1]}px` }}
        >
          {said}
        </div>
      )}
    </>
  );
}

interface Pointing {
  pointer: Store<Pixel | null>;
}

function clear(canvas: HTMLCanvasElement, view: View): Pen | null {
  const [width, height] = [view.width, view.height].map((px) => Math.round(px * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen?.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen?.clearRect(0, 0, view.width, view.height);
  return pen;
}
