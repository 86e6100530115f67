// An area that pans and zooms a lens: by dragging, the wheel, buttons and keys.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useShortcuts } from "../shell/shortcuts.js";
import { IconButton } from "../widgets/controls.js";
import { useStore } from "../widgets/store.js";
import { type Lens, toScreen } from "./lens.js";
import "./map.css";

const CLICK_PX = 4;
const KEY_PX = 80;
const STEP = 1.6;

export type Pixel = [left: number, top: number];

export interface SurfaceProps {
  label: string;
  lens: Lens;
  children?: ComponentChildren;
  /** Brings everything into sight. */
  onFit(): void;
  onClick?(at: Pixel): void;
  onHover?(at: Pixel | null): void;
  /** The user has moved it. */
  onPan?(): void;
}

export function Surface(props: SurfaceProps) {
  const { label, lens, children, onFit, onClick, onHover, onPan } = props;
  const area = useRef<HTMLDivElement>(null);
  const drag = useRef<{ last: Pixel; hasMoved: boolean }>(null);
  useLayoutEffect(() => {
    const element = area.current!;
    const measure = () => lens.resize(element.clientWidth, element.clientHeight);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [lens]);

  function pan(rightPx: number, downPx: number) {
    onPan?.();
    lens.pan(rightPx, downPx);
  }

  function pixelOf({ clientX, clientY }: MouseEvent): Pixel {
    const { left, top } = area.current!.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  function handleMove(event: PointerEvent) {
    const at = pixelOf(event);
    if (event.buttons === 0) drag.current = null;
    if (!drag.current) return onHover?.(at);
    const { last, hasMoved } = drag.current;
    const [rightPx, downPx] = [last[0] - at[0], last[1] - at[1]];
    if (!hasMoved && Math.hypot(rightPx, downPx) < CLICK_PX) return;
    // Only now, as a captured pointer clicks nothing that is drawn here.
    area.current!.setPointerCapture(event.pointerId);
    drag.current = { last: at, hasMoved: true };
    onHover?.(null);
    pan(rightPx, downPx);
  }

  function handleUp(event: PointerEvent) {
    if (drag.current?.hasMoved === false && event.button === 0) onClick?.(pixelOf(event));
    drag.current = null;
  }

  function handleWheel(event: WheelEvent) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    lens.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), ...pixelOf(event));
  }

  useShortcuts("Moving about", [
    { keys: "+", does: "Zoom in", run: () => lens.zoom(STEP) },
    { keys: "=", does: "Zoom in", run: () => lens.zoom(STEP) },
    { keys: "-", does: "Zoom out", run: () => lens.zoom(1 / STEP) },
    { keys: "0", does: "Show everything", run: onFit },
    { keys: "ArrowLeft", does: "Pan", run: () => pan(-KEY_PX, 0) },
    { keys: "ArrowRight", does: "Pan", run: () => pan(KEY_PX, 0) },
    { keys: "ArrowUp", does: "Pan", run: () => pan(0, -KEY_PX) },
    { keys: "ArrowDown", does: "Pan", run: () => pan(0, KEY_PX) },
  ]);

  return (
    <>
      <div
        ref={area}
        class="surface"
        role="group"
        aria-label={label}
        onPointerDown={(event) => (drag.current = { last: pixelOf(event), hasMoved: false })}
        onPointerMove={handleMove}
        onPointerUp={handleUp}
        onPointerLeave={() => onHover?.(null)}
        onWheel={handleWheel}
      >
        {children}
      </div>
      <div class="floating zooms">
        <IconButton icon="plus" label="Zoom in" onClick={() => lens.zoom(STEP)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => lens.zoom(1 / STEP)} />
        <IconButton icon="fit" label="Show everything" onClick={onFit} />
      </div>
    </>
  );
}

/** A drawing of a known size on a surface. It is fitted again when `subject` changes. */
export function Figure(props: {
  label: string;
  lens: Lens;
  subject: string;
  width: number;
  height: number;
  children: ComponentChildren;
}) {
  const { label, lens, width, height } = props;
  const fit = () => lens.fit([0, 0, width, height], 1.25);
  useLayoutEffect(fit, [props.subject, width, height]);
  const view = useStore(lens);
  const [left, top] = toScreen(view, 0, 0);
  const style = {
    translate: `${left}px ${top}px`,
    width: `${width * view.scale}px`,
    height: `${height * view.scale}px`,
  };
  return (
    <Surface label={label} lens={lens} onFit={fit}>
      <div class="figure" style={style}>
        {props.children}
      </div>
    </Surface>
  );
}
