// The buttons on the screen, each of which holds a key for as long as a finger is on it.
// A pad's menu has those whose keys its own buttons do not reach.
import { render } from "preact";
import type { Connection } from "../../connection.js";
import type { Help } from "../../hud/help.js";
import { find } from "../../hud/page.js";
import type { Prompt } from "../../hud/prompt.js";
import { Icon } from "../../panels/icons.js";
import { capitalised } from "../../text.js";
import { device } from "../device.js";
import { codeOf, type Keys } from "../keys.js";
import type { Steering } from "../steering.js";
import { steerByStick } from "./stick.js";

const MOTIONS = {
  dash: { code: "KeyQ", path: "M4 5l5 5-5 5M11 5l5 5-5 5" },
  crouch: { code: "KeyC", path: "M5 6l5 5 5-5M5 15h10" },
  jump: { code: "Space", path: "M10 16V4M5 9l5-5 5 5" },
};

interface Offered {
  code: string;
  label: string;
  isUrgent: boolean;
}

export function showTouchControls(
  connection: Connection,
  keys: Keys,
  steering: Steering,
  help: Help,
  prompt: Prompt,
): void {
  const element = find("touch", HTMLElement);
  steerByStick(steering);
  holdKeys(element, keys);
  const draw = () => {
    const { status, world } = connection.client;
    element.hidden = device.current === "keyboard" || status.state !== "playing";
    if (element.hidden) return;
    const motions = [
      ...(world?.viewer.dashes ? (["dash"] as const) : []),
      ...(world?.viewer.crouches ? (["crouch"] as const) : []),
      "jump" as const,
    ];
    const offered = offeredBy(help, prompt).filter(
      ({ code }) => device.current === "touch" || !help.buttons.has(code),
    );
    render(<Buttons offered={offered} motions={motions} />, find("touch-buttons", HTMLElement));
  };
  prompt.onRefresh = draw;
  help.onChange.push(draw);
}

/** A key that does nothing but answer prompts has a button only while one shows. */
function offeredBy({ bindings }: Help, { offers }: Prompt): Offered[] {
  return bindings.flatMap(({ code, doesAnywhere, isSole }) => {
    const text = offers.find(({ key }) => codeOf(key) === code)?.text;
    const label = text ?? capitalised(doesAnywhere);
    const isUrgent = text !== undefined || isSole || code === "Mouse1";
    return label === "" ? [] : { code, label, isUrgent };
  });
}

function Buttons({ offered, motions }: { offered: Offered[]; motions: (keyof typeof MOTIONS)[] }) {
  const group = (isUrgent: boolean) =>
    offered
      .filter((each) => each.isUrgent === isUrgent)
      .map(({ code, label }) => (
        <button key={code} data-code={code}>
          {label}
        </button>
      ));
  // What comes and goes is on top, so that nothing moves under a thumb.
  return (
    <>
      <div class="urgent">{group(true)}</div>
      <div class="standing">{group(false)}</div>
      <div class="motions">
        {motions.map((name) => (
          <button
            key={name}
            class={name}
            data-code={MOTIONS[name].code}
            aria-label={capitalised(name)}
          >
            <Icon name={name} path={MOTIONS[name].path} />
          </button>
        ))}
      </div>
    </>
  );
}

function holdKeys(element: HTMLElement, keys: Keys): void {
  const fingers = new Map<number, string>();
  const codeAt = ({ target }: Event) =>
    target instanceof Element ? target.closest("button")?.dataset.code : undefined;
  element.addEventListener("pointerdown", (event) => {
    const code = codeAt(event);
    if (!code) return;
    fingers.set(event.pointerId, code);
    keys.press(code);
  });
  // A button may be gone before its finger lifts.
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, ({ pointerId }) => {
      const code = fingers.get(pointerId);
      fingers.delete(pointerId);
      if (code) keys.release(code);
    });
  }
  // Otherwise the tap's click would land on whatever panel the key has opened.
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  // A click with no count comes from a pad or a screen reader.
  element.addEventListener("click", (event) => {
    const code = event.detail === 0 && codeAt(event);
    if (!code) return;
    keys.press(code);
    keys.release(code);
  });
}
