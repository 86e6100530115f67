// Works the page with a pad: a banner, the open panels, or else the dock and the other buttons.
import type { Desk } from "../../panels/desk.js";
import { device } from "../device.js";
import type { Stick } from "../stick.js";
import type { Button } from "./layout.js";
import { type Box, nearest, neighbour } from "./neighbour.js";

const CONTROLS = 'button, input, select, textarea, summary, a[href], [tabindex="0"]';
/** Where the controls of each kind of menu are. The focus starts in the first that has any. */
const PLACES = {
  banner: ["#banners"],
  chat: ["#chat"],
  panels: [".sheet > .body", ".sheet > header"],
  dock: ["#dock", "#touch", "#module", "#overlay", "#guides"],
};
const WAYS: Partial<Record<Button, Stick>> = {
  "↑": { x: 0, y: -1 },
  "↓": { x: 0, y: 1 },
  "←": { x: -1, y: 0 },
  "→": { x: 1, y: 0 },
};
const REPEAT_MS = { first: 380, later: 120 };
const STICK_THRESHOLD = 0.5;
const SCROLL_PX_PER_S = 900;

type Menu = keyof typeof PLACES;

export class Menus {
  private menu: Menu | undefined;
  private isInDock = false;
  /** Where the focus was, for when a redraw takes its control away. */
  private lastBox: Box | undefined;
  private lastSheet: Element | null = null;
  private held: { way: Button; dueMs: number } | undefined;

  constructor(private readonly desk: Desk) {}

  /** Returns whether a menu has the pad, in which case the world gets nothing of it. */
  work(pressed: Button[], down: ReadonlySet<Button>, stick: Stick, nowMs: number): boolean {
    const isInUse = device.current === "pad";
    if (pressed.includes("Start")) {
      this.desk.closeAll();
      this.isInDock = !this.isInDock;
    } else if (!isInUse || this.desk.opened.length > 0) {
      this.isInDock = false;
    }
    const way = wayOf(down, stick);
    // A stick that walked up to a panel must come back before it moves the focus.
    if (this.enter(isInUse ? this.findMenu() : undefined))
      this.held = way && { way, dueMs: Infinity };
    if (!this.menu) return false;

    const focused = this.keepFocus();
    if (way && (way !== this.held?.way || nowMs >= this.held.dueMs)) {
      const waitMs = way === this.held?.way ? REPEAT_MS.later : REPEAT_MS.first;
      this.held = { way, dueMs: nowMs + waitMs };
      if (focused) this.step(focused, WAYS[way] ?? { x: 0, y: 0 });
    }
    if (!way) this.held = undefined;
    for (const button of pressed) this.press(button, focused);
    return true;
  }

  /** Scrolls the panel that has the focus, and returns whether it is long enough to. */
  scroll(leanS: number): boolean {
    if (leanS === 0 || this.desk.main === "appearance") return false;
    const body =
      scrollerOf(document.activeElement) ?? scrollerOf(document.querySelector(".sheet > .body"));
    if (!body) return false;
    body.scrollTop += leanS * SCROLL_PX_PER_S;
    return true;
  }

  private findMenu(): Menu | undefined {
    if (document.querySelector("#banners button")) return "banner";
    if (document.querySelector("#chat.open")) return "chat";
    if (this.isInDock) return "dock";
    return document.querySelector(".sheet") ? "panels" : undefined;
  }

  /** Returns whether that is a change. */
  private enter(menu: Menu | undefined): boolean {
    const sheet = document.querySelector(".sheet");
    if (menu === this.menu && sheet === this.lastSheet) return false;
    // The keys go back to the avatar.
    if (this.menu === "dock" && !menu && device.current === "pad") focusedElement()?.blur();
    [this.menu, this.lastSheet, this.lastBox] = [menu, sheet, undefined];
    document.body.classList.toggle("in-dock", menu === "dock");
    return true;
  }

  private controls(): HTMLElement[] {
    return (this.menu ? PLACES[this.menu] : [])
      .flatMap((place) => [...document.querySelectorAll<HTMLElement>(`${place} :is(${CONTROLS})`)])
      .filter((each) => !each.matches(":disabled"))
      .filter(
        (each) =>
          each.getClientRects().length > 0 &&
          !each.matches("details:not([open]) > :not(summary) *"),
      );
  }

  private keepFocus(): HTMLElement | undefined {
    const focused = focusedElement();
    const places = this.menu ? PLACES[this.menu].join() : "";
    if (focused?.matches(`:is(${places}) :is(${CONTROLS}):not(:disabled)`)) return focused;
    const controls = this.controls();
    const next = controls[this.lastBox ? nearest(this.lastBox, controls.map(boxOf)) : 0];
    this.focus(next);
    return next;
  }

  private focus(control: HTMLElement | undefined): void {
    if (!control) return;
    control.focus();
    control.scrollIntoView({ block: "nearest" });
    this.lastBox = boxOf(control);
  }

  private step(from: HTMLElement, way: Stick): void {
    if (this.menu === "chat" || (way.x !== 0 && adjust(from, way.x))) return;
    const others = this.controls().filter((each) => each !== from);
    // What is scrolled out of sight lies over its neighbours, so a step stays in its list if it can.
    const body = scrollerOf(from) ?? from.closest(".body");
    const own = way.x === 0 ? others.filter((each) => body?.contains(each)) : [];
    const next = (among: HTMLElement[]) => among[neighbour(boxOf(from), among.map(boxOf), way)];
    this.focus(next(own) ?? next(others));
  }

  private press(button: Button, focused: HTMLElement | undefined): void {
    if (button === "B") {
      this.isInDock = false;
      if (this.menu === "chat") focused?.blur();
      else this.desk.closeAll();
    } else if (button === "A" && focused) {
      if (focused instanceof HTMLSelectElement) adjust(focused, 1);
      else focused.click();
      if (!focused.closest("#overlay")) this.isInDock = false;
    } else if (button === "X" && focused?.matches(".slot")) {
      focused.dispatchEvent(new MouseEvent("click", { bubbles: true, shiftKey: true }));
    } else if (button === "LB" || button === "RB") {
      const tabs = [...document.querySelectorAll<HTMLElement>('.sheet [role="tab"]')];
      const at = tabs.findIndex((tab) => tab.ariaSelected === "true");
      const tab = tabs.at((at + (button === "RB" ? 1 : -1)) % tabs.length);
      tab?.click();
      this.focus(tab);
    }
  }
}

function focusedElement(): HTMLElement | undefined {
  return document.activeElement instanceof HTMLElement ? document.activeElement : undefined;
}

/** The element itself or the nearest about it that has more than it shows, and scrolls. */
function scrollerOf(element: Element | null): Element | undefined {
  for (let each = element; each; each = each.parentElement) {
    const scrolls = /auto|scroll/.test(getComputedStyle(each).overflowY);
    if (scrolls && each.scrollHeight > each.clientHeight) return each;
  }
  return undefined;
}

function boxOf(element: HTMLElement): Box {
  return element.getBoundingClientRect();
}

function wayOf(down: ReadonlySet<Button>, { x, y }: Stick): Button | undefined {
  const pressed = [...down].find((button) => button in WAYS);
  if (pressed || Math.hypot(x, y) < STICK_THRESHOLD) return pressed;
  if (Math.abs(x) > Math.abs(y)) return x > 0 ? "→" : "←";
  return y > 0 ? "↓" : "↑";
}

/** Steps a slider, a number or a list. Returns false for any other control, or at a range's end. */
function adjust(control: HTMLElement, by: number): boolean {
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = (control.selectedIndex + by + control.length) % control.length;
  } else if (control instanceof HTMLInputElement && /^(range|number)$/.test(control.type)) {
    const before = control.value;
    if (control.step !== "any") control.stepUp(by);
    if (control.value === before) return false;
  } else {
    return false;
  }
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}
