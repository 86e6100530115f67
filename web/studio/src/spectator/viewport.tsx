// A spectator's picture on the page, with what to say while it loads or when it fails.
import { assetFaultListeners } from "@throng/viewer";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { asRefusal } from "../server/calls.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { Empty, Loading, Notice } from "../widgets/states.js";
import { toast } from "../widgets/toasts.js";
import type { Spectator } from "./spectator.js";
import "./viewport.css";

interface Props {
  /** It runs once, so give another `key` with another spectator. */
  spectator: Spectator;
  label: string;
  /** Called with the element that takes the pointer. The signal aborts when the view goes. */
  onOpen?(surface: HTMLElement, signal: AbortSignal): void;
  children?: ComponentChildren;
}

/** For what changes outside any component. */
export function useRedraw(): () => void {
  const [, setCount] = useState(0);
  return useRef(() => setCount((count) => count + 1)).current;
}

export function Viewport({ spectator, label, onOpen, children }: Props) {
  const [picture, marks] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  spectator.onChange = useRedraw();
  useEffect(() => {
    const closing = new AbortController();
    const warn = (message: string) => toast(message, "warn");
    assetFaultListeners.add(warn);
    void spectator.run(picture.current!, marks.current!, closing.signal);
    onOpen?.(marks.current!, closing.signal);
    return () => {
      assetFaultListeners.delete(warn);
      closing.abort();
    };
  }, []);
  const drag = spectator.steering.hasTool ? "Right-drag" : "Drag";
  const listed = (letters: string, does: string) => [...letters].map((keys) => ({ keys, does }));
  useShortcuts("Camera", [
    ...listed("wasd", "Move, and faster with Shift"),
    ...listed("qe", "Turn"),
    ...listed("zx", "Zoom in and out, as the wheel does"),
    { keys: drag, does: spectator.steering.hasTool ? "Orbit, as Alt and a drag does" : "Orbit" },
    { keys: `Shift+${drag}`, does: "Pan, as the middle button does" },
  ]);

  const { state, faults } = spectator;
  const [fault] = faults.values();
  return (
    <div class="viewport" aria-busy={state === "loading"}>
      <canvas ref={picture} aria-hidden="true" />
      <canvas ref={marks} role="application" aria-label={label} tabIndex={0} />
      {state === "loading" && fault === undefined && (
        <div class="floating middle">
          <Loading what="Loading the land" />
        </div>
      )}
      {state === "no WebGL" && (
        <div class="floating middle">
          <Empty title="This browser cannot draw the world">
            It needs WebGL 2. Turn on hardware acceleration, or try another browser.
          </Empty>
        </div>
      )}
      {fault !== undefined && (
        <div class="fault">
          <Notice tone="bad">{asRefusal(fault).message}</Notice>
        </div>
      )}
      {children}
    </div>
  );
}
