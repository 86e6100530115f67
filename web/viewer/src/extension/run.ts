// One run of a client module: the API that it is given, and the undoing of all that it added.
import type { Assets, Client, Entity, Land, Vec3 } from "@throng/client";
import type {
  ClientModule,
  PanelOptions,
  Panel,
  Preview,
  PromptOptions,
  Ring,
  ScreenPoint,
  Viewer,
  BuiltInPanel,
} from "@throng/client/viewer";
import { MathUtils, Vector3 } from "three";
import type { Actions } from "../controls/actions.js";
import { device } from "../controls/device.js";
import type { Gaze } from "../controls/gaze.js";
import { codeOf, type Keys } from "../controls/keys.js";
import type { Prompts } from "../controls/prompts.js";
import type { Sounds } from "../effects/sounds.js";
import type { Help } from "../hud/help.js";
import { notify } from "../hud/notice.js";
import { find, make } from "../hud/page.js";
import type { Desk } from "../panels/desk.js";
import type { Camera } from "../scene/camera.js";
import type { Staging } from "../scene/staging/staging.js";
import { addPanel } from "./panel.js";

const MAX_ZOOM = 10;
const OPENABLE: readonly BuiltInPanel[] = [
  "account",
  "appearance",
  "bag",
  "crafting",
  "journal",
  "lobby",
  "mail",
  "people",
  "trade",
];
const SUBSCRIBERS: PropertyKey[] = ["on", "onEvent", "onChange", "onView"];

/** The parts of the viewer that a module reaches. */
export interface Services {
  actions: Actions;
  gaze: Gaze;
  keys: Keys;
  help: Help;
  sounds: Sounds;
  prompts: Prompts;
  desk: Desk;
  staging: Staging;
}

export class Run {
  private readonly stopper = new AbortController();
  private readonly frameHooks = new Set<(elapsedS: number) => void>();
  private camera: Camera | undefined;

  constructor(
    readonly client: Client,
    private readonly folder: URL,
    private readonly services: Services,
    private readonly report: (error: unknown) => void,
  ) {}

  async start(main: ClientModule): Promise<void> {
    try {
      const cleanUp = await main(this.viewer());
      if (typeof cleanUp === "function") this.untilStopped(this.guarded(cleanUp));
    } catch (error) {
      if (!this.stopper.signal.aborted) this.report(error);
    }
  }

  frame(camera: Camera | undefined, elapsedS: number): void {
    this.camera = camera;
    for (const hook of this.frameHooks) hook(elapsedS);
  }

  stop(): void {
    this.stopper.abort();
  }

  private viewer(): Viewer {
    const { signal } = this.stopper;
    const { actions, gaze, sounds, help, staging } = this.services;
    const element = find("module", HTMLElement).appendChild(make("div"));
    this.untilStopped(() => element.remove());
    this.untilStopped(() => (gaze.magnification = 1));
    this.untilStopped(() => (staging.hour = undefined));
    return {
      client: this.scoped(this.client),
      element,
      get yaw() {
        return gaze.yaw;
      },
      get pitch() {
        return gaze.pitch;
      },
      get zoom() {
        return gaze.magnification;
      },
      set zoom(factor) {
        if (!signal.aborted) gaze.magnification = MathUtils.clamp(Number(factor) || 1, 1, MAX_ZOOM);
      },
      get hour() {
        return staging.hour;
      },
      set hour(hour) {
        if (!signal.aborted) staging.hour = Number.isFinite(hour) ? hour : undefined;
      },
      get device() {
        return device.current;
      },
      signal,
      onFrame: (f) => {
        const hook = this.guarded(f);
        this.frameHooks.add(hook);
        return this.untilStopped(() => this.frameHooks.delete(hook));
      },
      onKey: (key, f, does) => this.onKey(key, this.guarded(f), does),
      takeKey: (key, f, does) => this.takeKey(key, this.guarded(f), does),
      keyName: (key) => help.nameOf(key),
      addPrompt: (prompt) => this.addPrompt(prompt),
      addPanel: (options) => this.addPanel(options),
      openPanel: (name) => this.openPanel(name),
      notify: (text) => notify(String(text)),
      addPreview: (prefab, components = {}) => this.addPreview({ id: 0n, prefab, components }),
      addRing: () => this.addRing(),
      onOutcome: (f) => this.untilStopped(actions.listen(this.guarded(f))),
      toScreen: (at) => this.toScreen(at),
      addStyle: (path) => this.addStyle(path),
      playSound: (sound, at) => sounds.play(sound, at),
      hide: (part) => {
        document.body.classList.add(`without-${part}`);
        this.untilStopped(() => document.body.classList.remove(`without-${part}`));
      },
    };
  }

  /** The client or a part of it, with listeners that end with the run and cannot throw into the SDK. */
  private scoped<Source extends Client | Land | Assets>(source: Source): Source {
    return new Proxy(source, {
      get: (_, key) => {
        const member: unknown = Reflect.get(source, key);
        if (key === "land" || key === "assets") return this.scoped(this.client[key]);
        if (typeof member !== "function") return member;
        if (!SUBSCRIBERS.includes(key)) return member.bind(source);
        return (name: string, f: () => void) =>
          this.untilStopped(member.call(source, name, this.guarded(f)));
      },
      set: (_, key, value) => Reflect.set(source, key, value),
    });
  }

  private onKey(key: string, f: (down: boolean) => void, does?: string): () => void {
    const unlist = this.services.help.add({ key, does });
    const unlisten = this.services.keys.listen((code, down) => {
      if (code === codeOf(key)) f(down);
      return code === codeOf(key);
    });
    return this.untilStopped(() => {
      unlisten();
      unlist();
    });
  }

  private takeKey(key: string, f: (down: boolean) => void, does?: string): () => void {
    const giveBack = this.services.keys.claim(codeOf(key), f);
    const unlist = this.services.help.add({ key, does, isSole: true });
    return this.untilStopped(() => {
      giveBack();
      unlist();
    });
  }

  private addPrompt(prompt: PromptOptions): () => void {
    const { key, targets, rangeM, text } = prompt;
    for (const prefab of targets) this.expectPrefab(prefab);
    const withdraw = this.services.prompts.add({
      key,
      targets,
      rangeM,
      textOf: typeof text === "string" ? () => text : this.guarded(text),
      use: this.guarded((entity) => prompt.use(entity)),
    });
    const does = typeof text === "string" ? text : "use";
    const unlist = this.services.help.add({ key, does, isPrompt: true });
    return this.untilStopped(() => {
      withdraw();
      unlist();
    });
  }

  private addPanel(options: PanelOptions): Panel {
    const { panel, toggle, remove } = addPanel(this.services.desk, options, (f) => this.guarded(f));
    if (options.key) this.onKey(options.key, (down) => down && toggle());
    this.untilStopped(remove);
    return panel;
  }

  private openPanel(name: BuiltInPanel): void {
    if (!OPENABLE.includes(name))
      throw new Error(`there is no panel "${name}" to open: there are ${OPENABLE.join(", ")}`);
    if (!this.stopper.signal.aborted) this.services.desk.open(name);
  }

  private addPreview(likeness: Entity): Preview {
    this.expectPrefab(likeness.prefab);
    const { previews } = this.services.staging;
    const preview: Preview = { at: undefined, yaw: 0, isValid: true, remove: () => remove() };
    previews.set(preview, likeness);
    const remove = this.untilStopped(() => previews.delete(preview));
    return preview;
  }

  private addRing(): Ring {
    const { rings } = this.services.staging;
    const ring: Ring = { at: undefined, radiusM: 1, colour: "#ffffff", remove: () => remove() };
    rings.add(ring);
    const remove = this.untilStopped(() => rings.delete(ring));
    return ring;
  }

  private expectPrefab(name: string): void {
    if (!this.client.world?.prefabs.has(name)) throw new Error(`the world has no prefab "${name}"`);
  }

  private toScreen(at: Vec3): ScreenPoint | undefined {
    const [{ camera }, point] = [this, new Vector3()];
    if (!camera) return undefined;
    const isOnScreen = camera.toScreenPx(at, 0, point);
    const distanceM = camera.eyeM.distanceTo(at);
    return point.z > 0 ? { x: point.x, y: point.y, distanceM, isOnScreen } : undefined;
  }

  private addStyle(path: string): Promise<void> {
    const href = new URL(path.replace(/^\/client\//, ""), this.folder).href;
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    document.head.append(link);
    this.untilStopped(() => link.remove());
    return new Promise((done) => {
      link.onload = () => done();
      link.onerror = () => {
        if (link.isConnected) this.report(`client/${path} did not load`);
        done();
      };
    });
  }

  /** Calls `undo` once: when the run stops, or sooner through the function that is returned. */
  private untilStopped(undo: () => unknown): () => void {
    const { signal } = this.stopper;
    let isDone = false;
    const once = () => {
      signal.removeEventListener("abort", once);
      if (!isDone) undo();
      isDone = true;
    };
    if (signal.aborted) once();
    else signal.addEventListener("abort", once);
    return once;
  }

  private guarded<Args extends unknown[], Result>(
    f: (...args: Args) => Result,
  ): (...args: Args) => Result | undefined {
    let hasFailed = false;
    return (...args) => {
      try {
        return f(...args);
      } catch (error) {
        // A frame hook that fails does so in every frame, and would bury every other fault.
        if (!hasFailed) this.report(error);
        hasFailed = true;
        return undefined;
      }
    };
  }
}
