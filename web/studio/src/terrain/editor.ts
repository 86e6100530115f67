// Turns the pointer and the chosen tool into strokes, on the live world or on one template.
import type { Pair } from "@throng/client";
import type { World } from "../api/live.js";
import { watchLive } from "../spectator/live.js";
import type { Pen } from "../spectator/pen.js";
import { Spectator } from "../spectator/spectator.js";
import { clearing, painting, scattering, sculpting, variedYaw } from "./brushes/gestures.js";
import type { Gesture, Pointer } from "./gesture.js";
import { markBrush, markLockedEdges, markObject, markSelection } from "./markers.js";
import { placing, selecting } from "./objects/gestures.js";
import { turned } from "./objects/pixel.js";
import { Selection } from "./objects/selection.js";
import { FIRST_SETTINGS, type Settings, sizeRangeM, TOOLS } from "./settings.js";
import { Ground } from "./strokes/ground.js";
import { Ledger, type Witness } from "./strokes/ledger.js";
import { Overlay } from "./strokes/overlay.js";
import { Sketch } from "./strokes/sketch.js";
import { atlasOf, TemplateLand } from "./template.js";

const TICK_MS = 33;
const LONGEST_PRESS_S = 0.25;
/** A longer stroke goes in parts, as a request holds 8 MiB and a sample takes up to 42 bytes. */
const MOST_SAMPLES = 150_000;
const OPPOSITES = { raise: "lower", lower: "raise" } as const;

/** They outlast an editor, so the tools stay as they were set for the next. */
let settings = FIRST_SETTINGS;

export class Editor {
  readonly spectator: Spectator;
  readonly ground: Ground;
  readonly selection: Selection;
  readonly ledger: Ledger;
  pointer: Pointer | undefined;
  private readonly overlay: Overlay;
  private hovered: Pair | undefined;
  private stroke: { gesture: Gesture; sketch: Sketch; atMs: number } | undefined;

  constructor(
    readonly template: string | undefined,
    private readonly witness: Witness,
  ) {
    const spectator = new Spectator(template === undefined ? undefined : atlasOf(template));
    this.spectator = spectator;
    this.ground = new Ground(spectator.holdings, template !== undefined);
    this.selection = new Selection(this.ground);
    this.overlay = new Overlay(this.ground, spectator);
    this.ledger = new Ledger(template, this.ground, this.overlay, witness);
    spectator.steering.hasTool = true;
    spectator.markers.add((pen) => this.mark(pen));
    if (template === undefined) return;
    const land = (spectator.land = new TemplateLand(spectator.holdings.land));
    spectator.beforeFrame.add(() => land.update());
  }

  get settings(): Settings {
    return settings;
  }

  /** A world may have fewer than four. */
  get texture(): number {
    return Math.min(settings.texture, (this.ground.info?.textures.length ?? 1) - 1);
  }

  /** The kind of object that is placed. */
  get kind(): number | undefined {
    const [{ kind }, kinds] = [this.settings, [...(this.ground.info?.objects.keys() ?? [])]];
    return kind !== undefined && kinds.includes(kind) ? kind : kinds[0];
  }

  set(changes: Partial<Settings>): void {
    settings = { ...settings, ...changes };
    this.witness.onChange();
    this.spectator.mark();
  }

  follow(world: World): void {
    const { spectator, overlay } = this;
    spectator.adopt(this.template === undefined ? world : { info: world.info, scenery: [] });
    if (world.content !== overlay.content) spectator.surroundings.invalidate();
    overlay.content = world.content;
    const [leastM, mostM] = sizeRangeM(this.ground.stepM("heights"));
    this.set({ sizeM: Math.min(Math.max(settings.sizeM, leastM), mostM) });
  }

  listen(surface: HTMLElement, signal: AbortSignal): void {
    const on = (type: "pointerdown" | "pointermove", handle: (event: PointerEvent) => void) =>
      surface.addEventListener(type, handle, { signal });
    const point = (event: PointerEvent) => {
      const { left, top } = surface.getBoundingClientRect();
      this.point([event.clientX - left, event.clientY - top], event.shiftKey);
    };
    on("pointerdown", (event) => {
      if (this.spectator.steering.takes(event)) return;
      surface.setPointerCapture(event.pointerId);
      point(event);
      this.begin();
    });
    on("pointermove", point);
    surface.addEventListener("lostpointercapture", () => this.finish(), { signal });
    surface.addEventListener("pointerleave", () => (this.pointer = undefined), { signal });
    const timer = setInterval(() => this.tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    if (this.template === undefined) void watchLive(this.spectator, signal);
  }

  /** Takes back the stroke that is under way, or else lets go of the selection. */
  cancel(): void {
    if (this.stroke) this.overlay.remove(this.stroke.sketch);
    else this.selection.set([]);
    this.stroke = undefined;
    this.witness.onChange();
  }

  step(way: "undo" | "redo"): void {
    if (!this.stroke) this.ledger.step(way);
  }

  /** By 64ths of a turn. */
  turnSelection(steps: number): void {
    this.alterSelection("turned objects on", (pixel) => turned(pixel, steps));
  }

  removeSelection(): void {
    this.alterSelection(TOOLS.clear.verb, () => 0);
  }

  private alterSelection(verb: string, alter: (pixel: number) => number): void {
    if (this.stroke) return;
    const sketch = new Sketch(this.ground);
    this.selection.alter(sketch, alter);
    this.ledger.commit(sketch, verb);
  }

  private point(px: Pair, hasShift: boolean): void {
    const { spectator, selection } = this;
    const camera = this.settings.tool === "select" && !this.stroke && spectator.sight?.camera;
    this.pointer = { px, hasShift, atM: spectator.groundAt(px) };
    this.hovered = camera ? selection.under(camera, px) : undefined;
    this.advance();
    spectator.mark();
  }

  private tick(): void {
    const { pointer, spectator } = this;
    // Under a brush at rest the ground rises towards the camera, and the brush would creep with it.
    if (pointer && (!this.stroke || spectator.steering.isMoving))
      this.pointer = { ...pointer, atM: spectator.groundAt(pointer.px) };
    this.advance();
    this.overlay.settle();
  }

  private begin(): void {
    const gesture = this.pointer && this.gestureFor(this.pointer);
    if (!gesture) return;
    this.stroke = { gesture, sketch: new Sketch(this.ground), atMs: performance.now() };
    this.advance();
  }

  private advance(): void {
    const { stroke, pointer } = this;
    if (!stroke || !pointer) return;
    const nowMs = performance.now();
    const elapsedS = Math.min((nowMs - stroke.atMs) / 1000, LONGEST_PRESS_S);
    stroke.atMs = nowMs;
    stroke.gesture.advance(stroke.sketch, pointer, elapsedS);
    this.overlay.show(stroke.sketch);
    if (stroke.sketch.size < MOST_SAMPLES) return;
    this.ledger.commit(stroke.sketch, stroke.gesture.verb);
    stroke.sketch = new Sketch(this.ground);
  }

  private finish(): void {
    const { stroke } = this;
    this.stroke = undefined;
    if (stroke) this.ledger.commit(stroke.sketch, stroke.gesture.verb);
    this.witness.onChange();
    this.spectator.mark();
  }

  private gestureFor(pointer: Pointer): Gesture | undefined {
    const { ground, kind } = this;
    const [{ tool }, { atM, hasShift }] = [settings, pointer];
    const camera = this.spectator.sight?.camera;
    if (tool === "select") return camera && selecting(ground, this.selection, camera, pointer);
    if (!atM) return undefined;
    switch (tool) {
      case "raise":
      case "lower":
        return sculpting(hasShift ? OPPOSITES[tool] : tool, ground, settings, atM);
      case "paint":
        return painting(ground, { ...settings, texture: this.texture });
      case "clear":
        return clearing(ground, settings);
      case "place":
      case "scatter":
        if (kind === undefined) return undefined;
        if (tool === "place") return placing(ground, pointer, atM, [kind, variedYaw(settings)]);
        return (hasShift ? clearing : scattering)(ground, settings, kind);
      default:
        return sculpting(tool, ground, settings, atM);
    }
  }

  private mark(pen: Pen): void {
    const { ground, pointer, hovered } = this;
    if (ground.isTemplate) markLockedEdges(pen, ground);
    if (pointer?.atM) markBrush(pen, ground, settings, pointer.atM);
    if (settings.tool !== "select") return;
    if (pointer && hovered) markObject(pen, ground, hovered);
    markSelection(pen, ground, this.selection.objects);
    this.stroke?.gesture.mark?.(pen);
  }
}
