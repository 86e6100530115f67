// Shows the nearest prompt over its target, and below it those of the other keys.
import { Vector3 } from "three";
import type { Connection } from "../connection.js";
import { codeOf, type Keys } from "../controls/keys.js";
import type { Prompted, Prompts } from "../controls/prompts.js";
import type { Sight } from "../scene/view.js";
import type { Help } from "./help.js";
import { find, make } from "./page.js";

const REFRESH_MS = 100;
/** Keeps clear of the window's edge, and of the key list. */
const MARGIN_PX = 90;
/** The prompt would hide a target lower than this, so it goes below. */
const LOW_M = 1.2;

export class Prompt {
  /** At most one for each key, and the nearest first. */
  offers: readonly Prompted[] = [];
  onRefresh: (() => void) | undefined;
  private readonly element = find("prompt", HTMLElement);
  private readonly point = new Vector3();
  private shown = "";

  constructor(
    private readonly connection: Connection,
    private readonly prompts: Prompts,
    private readonly keys: Keys,
    private readonly help: Help,
  ) {
    setInterval(() => this.refresh(), REFRESH_MS);
  }

  /** A target outside the frame leaves the prompt in its place below the middle. */
  place(sight: Sight | undefined): void {
    const offer = this.offers.at(0);
    if (!offer) return;
    const { element, point } = this;
    const target = sight?.actors.find(({ entity }) => entity.id === offer.target);
    const isPlaced =
      target &&
      sight?.camera.toScreenPx(target.pose, target.topM < LOW_M ? 0 : target.topM / 2, point) &&
      point.y < innerHeight - MARGIN_PX;
    element.style.left = isPlaced ? `${point.x}px` : "";
    element.style.top = isPlaced ? `${point.y}px` : "";
  }

  private refresh(): void {
    const { client } = this.connection;
    const offers = client.status.state === "playing" ? this.prompts.within(client) : [];
    this.offers = offers.filter(({ key, target }) => {
      const isOpen = String(target) === client.views.container?.entity;
      return !isOpen && !this.keys.isClaimed(codeOf(key));
    });
    this.show(this.offers.map(({ key, text }) => [this.help.nameOf(key), text]));
    this.onRefresh?.();
  }

  private show(lines: [key: string, text: string][]): void {
    if (JSON.stringify(lines) === this.shown) return;
    this.shown = JSON.stringify(lines);
    const rows = lines.map(([key, text]) => {
      const row = make("div");
      row.append(make("kbd", "", key), ` ${text}`);
      return row;
    });
    this.element.hidden = rows.length === 0;
    this.element.replaceChildren(...rows);
  }
}
