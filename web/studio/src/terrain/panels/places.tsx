// Where the camera is: going to coordinates or to a player, and coming back to the same place.
import { useEffect, useState } from "preact/hooks";
import { useAnswer, useSettled } from "../../server/hooks.js";
import { setParams, useAddress } from "../../shell/address.js";
import { useStudio } from "../../shell/studio.js";
import type { Orbit } from "../../spectator/orbit.js";
import { Field, focusOnShow } from "../../widgets/controls.js";
import { Dialog } from "../../widgets/dialog.js";
import { coordinates } from "../../widgets/format.js";
import { Notice } from "../../widgets/states.js";
import type { Editor } from "../editor.js";

const MOST_LISTED = 8;
const SEARCH_AFTER_MS = 150;
/** In sides of the tile, from where all of a template shows. */
const TEMPLATE_DISTANCE = 1.2;

/** The camera in the live world, when it was last left. */
let left: Orbit | undefined;

/** The address's `x` and `z` say where to go, and are then taken out of it. */
export function useRememberedPlace({ spectator: { orbit }, ground }: Editor): void {
  const [{ home }, { x, z }] = [useStudio().world, useAddress().params];
  useEffect(() => {
    if (ground.isTemplate) {
      const sideM = ground.info?.tileM ?? 0;
      orbit.rangeM = [0, sideM * 0.999];
      orbit.turn(0, -0.45);
      orbit.goTo(sideM / 2, sideM / 2);
      return orbit.zoom((sideM * TEMPLATE_DISTANCE) / orbit.distanceM);
    }
    orbit.goTo(
      left?.focusM.x ?? (home[0] + home[2]) / 2,
      left?.focusM.z ?? (home[1] + home[3]) / 2,
    );
    Object.assign(orbit.gaze, left?.gaze);
    orbit.distanceM = left?.distanceM ?? orbit.distanceM;
    return () => void (left = orbit);
  }, []);
  useEffect(() => {
    const place = placeIn(`${x} ${z}`);
    if (!place || ground.isTemplate) return;
    orbit.goTo(...place);
    setParams({ x: null, z: null });
  }, [x, z]);
}

export function PlaceDialog({ editor, onClose }: { editor: Editor; onClose(): void }) {
  const { regions } = useStudio().world;
  const [text, setText] = useState("");
  const typed = placeIn(text);
  const found = useAnswer("search", {
    text: useSettled(typed ? "" : text.trim(), SEARCH_AFTER_MS),
  });
  const players = (found.value?.dots ?? [])
    .filter(({ kind, instance }) => kind === "player" && instance === 0)
    .map(({ name, prefab, at }) => ({ name: name ?? prefab, kind: "player", at: [at[0], at[2]] }));
  const matches = [...players, ...regions.map((region) => ({ ...region, kind: "region" }))]
    .filter(({ name }) => name.toLowerCase().includes(text.trim().toLowerCase()))
    .slice(0, MOST_LISTED);
  const goTo = ([x, z]: readonly number[]) => editor.spectator.orbit.goTo(x, z);
  const first = typed ?? matches.at(0)?.at;
  return (
    <Dialog
      title="Go to"
      action="Go"
      isReady={!!first}
      onSubmit={() => first && goTo(first)}
      onClose={onClose}
    >
      <Field label="Coordinates, or the name of a player or a region">
        <input
          ref={focusOnShow}
          placeholder="x, z"
          autocomplete="off"
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </Field>
      {found.error && <Notice tone="bad">{found.error.message}</Notice>}
      {!first && text !== "" && <p class="muted">No player or region has that name.</p>}
      <div class="list">
        {matches.map(({ name, kind, at }) => (
          <button
            type="button"
            onClick={() => {
              goTo(at);
              onClose();
            }}
          >
            <span class="name">{name}</span>
            <span class="badge muted">{kind}</span>
            <span class="muted">{coordinates(at, 0)}</span>
          </button>
        ))}
      </div>
    </Dialog>
  );
}

/** From `x, z`, or from `x, y, z` as the viewer shows it. */
function placeIn(text: string): [number, number] | undefined {
  const numbers = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  const isPlace = [2, 3].includes(numbers.length) && numbers.every(Number.isFinite);
  return isPlace ? [numbers[0], numbers[numbers.length - 1]] : undefined;
}
