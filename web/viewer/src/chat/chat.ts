// The line to type in, and the choice of who hears it.
import type { Client, Fields, Person } from "@throng/client";
import type { Connection } from "../connection.js";
import { find, make } from "../hud/page.js";
import { capitalised, clipField, messageOf } from "../text.js";
import { type Audience, readLine } from "./commands.js";
import { Log } from "./log.js";
import { onSpeech } from "./speech.js";

const MAX_LINE_BYTES = 240;
const MAX_SPEAKERS = 12;

export class Chat {
  /** The last to be heard, by id and newest last. */
  readonly speakers = new Map<string, Person>();
  private readonly element = find("chat", HTMLElement);
  private readonly line = find("chat-line", HTMLInputElement);
  private readonly log = new Log((to) => this.open(to));
  private chosen: Audience | undefined;
  private lastWhisperer: Person | undefined;

  constructor(private readonly connection: Connection) {
    onSpeech(connection, (speech) => {
      const { from, name, channel } = speech;
      const isOwn = from === connection.client.avatar;
      this.log.addSpeech(speech, isOwn);
      if (!isOwn && from !== null) this.remember({ id: String(from), name }, channel);
    });
    this.forgetOnChangeOfPlayer();
    connection.eachClient((client) => client.onView("company", () => this.showAudiences()));
    this.line.addEventListener("input", () => clipField(this.line, MAX_LINE_BYTES));
    this.line.addEventListener("blur", () => this.setOpen(false));
    // A click on a channel or a name must not take the focus from the line, which would close it.
    this.element.addEventListener("mousedown", (event) => {
      if (event.target !== this.line) event.preventDefault();
    });
    addEventListener("keydown", (event) => this.handleKey(event));
  }

  /** With `to`, for a private line. */
  open(to?: Person): void {
    if (this.connection.client.status.state !== "playing") return;
    if (to) this.chosen = { channel: "private", to };
    this.showAudiences();
    this.setOpen(true);
    this.line.focus();
  }

  private get audiences(): Audience[] {
    const open = channelsOf(this.connection.client).map((channel) => ({ channel }));
    return this.chosen?.to ? [...open, this.chosen] : open;
  }

  private get audience(): Audience {
    const { audiences, chosen } = this;
    const current = audiences.find(({ channel }) => channel === chosen?.channel);
    return current ?? audiences[0] ?? { channel: "nearby" };
  }

  private handleKey(event: KeyboardEvent): void {
    // While an input method is composing, Enter and Escape are its own.
    if (event.isComposing || event.repeat) return;
    if (event.target !== this.line) {
      const isIdle = event.target instanceof Element && event.target.matches("body, .sheet");
      if (event.key === "Enter" && isIdle && !event.defaultPrevented) this.open();
    } else if (event.key === "Tab") {
      event.preventDefault();
      const { audiences, audience } = this;
      const at = audiences.findIndex(({ channel }) => channel === audience.channel);
      this.choose(audiences.at((at + (event.shiftKey ? -1 : 1)) % audiences.length));
    } else if (event.key === "Enter" || event.key === "Escape") {
      const typed = event.key === "Enter" ? this.line.value.trim() : "";
      this.line.value = "";
      if (!typed || this.obey(typed)) this.line.blur();
    }
  }

  /** Returns whether the player is done typing. */
  private obey(typed: string): boolean {
    const order = readLine(typed, this.audience, this.lastWhisperer);
    if (order.kind === "note") {
      this.log.addNote(order.text);
    } else if (order.kind === "act") {
      void this.act(order.action, { player: order.player }, order.done);
    } else if (order.text) {
      const { channel, to } = order.audience;
      void this.act("chat.say", { channel, text: order.text, player: to?.id ?? "" });
    } else {
      const { channel, to } = order.audience;
      if (to || channelsOf(this.connection.client).includes(channel)) this.choose(order.audience);
      else this.log.addNote(`You have no ${channel} channel.`);
      return false;
    }
    return true;
  }

  private async act(action: string, fields: Fields, done?: string): Promise<void> {
    try {
      const outcome = await this.connection.client.act(action, fields);
      if (!outcome.ok) this.log.addNote(`Not sent: ${outcome.detail || outcome.reason}`);
      else if (done) this.log.addNote(done);
    } catch (error) {
      this.log.addNote(`Not sent: ${messageOf(error)}`);
    }
  }

  private choose(audience: Audience | undefined): void {
    this.chosen = audience;
    this.showAudiences();
  }

  private showAudiences(): void {
    const buttons = this.audiences.map((audience) => {
      const { channel, to } = audience;
      const button = make("button", "", to ? `To ${to.name}` : capitalised(channel));
      button.dataset.channel = channel;
      button.ariaPressed = String(channel === this.audience.channel);
      button.addEventListener("click", () => this.choose(audience));
      return button;
    });
    find("chat-channels", HTMLElement).replaceChildren(...buttons);
  }

  private setOpen(isOpen: boolean): void {
    find("chat-entry", HTMLElement).hidden = !isOpen;
    this.element.classList.toggle("open", isOpen);
    this.log.showNewest();
  }

  private remember(speaker: Person, channel: string): void {
    const { speakers } = this;
    if (channel === "private") this.lastWhisperer = speaker;
    speakers.delete(speaker.id);
    speakers.set(speaker.id, speaker);
    if (speakers.size > MAX_SPEAKERS) speakers.delete([...speakers.keys()][0]);
  }

  /** Whoever logs in next at this browser must not read the last player's private lines. */
  private forgetOnChangeOfPlayer(): void {
    let reader: Client["avatar"];
    this.connection.eachWorld(({ avatar }) => {
      if (avatar === reader) return;
      reader = avatar;
      this.chosen = this.lastWhisperer = undefined;
      this.log.clear();
    });
  }
}

/** Those of the world's channels on which someone could hear the player. */
function channelsOf({ views: { company }, entities, avatar }: Client): string[] {
  const team = avatar === undefined ? undefined : entities.get(avatar)?.components.Team;
  const has = { nearby: true, team, party: company?.party, guild: company?.guild, world: true };
  return Object.entries(has).flatMap(([channel, isOpen]) =>
    isOpen && company?.channels.includes(channel) ? [channel] : [],
  );
}
