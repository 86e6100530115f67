// Choosing an appearance.
import { useLayoutEffect, useState } from "preact/hooks";
import { likenessOf } from "../../scene/crowd/looks.js";
import {
  APPEARANCE,
  type Appearance,
  appearanceOf,
  CLOTHES,
  HAIR_COLOURS,
  HAIR_STYLES,
  SKINS,
} from "../../world/appearance.js";
import { ownEntity } from "../../world/entities.js";
import { useDesk } from "../hooks.js";
import { useAct } from "../report.js";
import { Portrait } from "./portrait.js";

const CHOICES: [keyof Appearance, title: string, options: readonly string[]][] = [
  ["skin", "Skin", SKINS],
  ["hair", "Hair", HAIR_STYLES],
  ["hair_colour", "Hair colour", HAIR_COLOURS],
  ["top", "Top", CLOTHES],
  ["bottom", "Bottom", CLOTHES],
];

/** The account's page, with a flat drawing. */
export function Wardrobe() {
  const [{ chosen, isWorn, tryOn }, act] = [useChoice(), useAct()];
  return (
    <div class="wardrobe">
      <div class="column">
        <Portrait appearance={chosen} />
        <button
          class="primary"
          disabled={isWorn}
          onClick={() => act(APPEARANCE, chosen, "That is how you look now.")}
        >
          Wear
        </button>
      </div>
      <Choices chosen={chosen} tryOn={tryOn} />
    </div>
  );
}

/** A panel by itself, beside which the camera shows the avatar in what is being tried on. */
export function AppearancePanel() {
  const [desk, { chosen, isWorn, tryOn }, act] = [useDesk(), useChoice(), useAct()];
  useLayoutEffect(() => {
    desk.staging.triedOn = chosen;
    return () => void (desk.staging.triedOn = undefined);
  });
  const shuffle = () => {
    const pick = (options: readonly string[]) => Math.floor(Math.random() * options.length);
    tryOn(Object.fromEntries(CHOICES.map(([part, , options]) => [part, pick(options)])));
  };
  const wear = async () => {
    if (isWorn || (await act(APPEARANCE, chosen))) desk.close("appearance");
  };
  return (
    <>
      <div class="wardrobe">
        <Choices chosen={chosen} tryOn={tryOn} />
      </div>
      <div class="row verdict">
        <button onClick={shuffle}>Surprise me</button>
        <button class="primary grow" onClick={wear}>
          Wear
        </button>
      </div>
    </>
  );
}

function useChoice() {
  const { client } = useDesk();
  const worn = appearanceOf(ownEntity(client));
  const [tried, setTried] = useState<Partial<Appearance>>({});
  const chosen = { ...likenessOf(client.avatar ?? 0n), ...worn, ...tried };
  const isWorn = CHOICES.every(([part]) => chosen[part] === worn?.[part]);
  const tryOn = (parts: Partial<Appearance>) => setTried({ ...tried, ...parts });
  return { chosen, isWorn, tryOn };
}

function Choices({ chosen, tryOn }: Pick<ReturnType<typeof useChoice>, "chosen" | "tryOn">) {
  return (
    <div class="column">
      {CHOICES.map(([part, title, options]) => (
        <fieldset class={part === "hair" ? "styles" : "swatches"}>
          <legend>{title}</legend>
          {options.map((option, index) => (
            <label style={part === "hair" ? {} : { background: option }}>
              <input
                type="radio"
                name={part}
                aria-label={part === "hair" ? option : `${title} ${index + 1}`}
                checked={chosen[part] === index}
                onChange={() => tryOn({ [part]: index })}
              />
              {part === "hair" && option}
            </label>
          ))}
        </fieldset>
      ))}
    </div>
  );
}
