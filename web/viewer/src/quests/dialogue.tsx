// What an NPC says, and the answers that the player can give.
import type { Choice, Client, Counts, Dialogue } from "@throng/client";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { codeOf, isTextField } from "../controls/keys.js";
import { notify } from "../hud/notice.js";
import type { Desk } from "../panels/desk.js";
import { useDesk } from "../panels/hooks.js";
import { Picture } from "../panels/items/picture.js";
import { labelOf } from "../panels/items/stacks.js";
import { useAct } from "../panels/report.js";
import { capitalised, words } from "../text.js";
import { distanceToM } from "../world/entities.js";
import { heldOf } from "./goals.js";

const KEYS = [..."1234567890"];
/** Beyond the range of talking, so that a speaker who shuffles at its edge is not cut short. */
const SLACK_M = 1;
const WATCH_MS = 200;
/** With more choices than this, they stand in columns. */
const FEW_CHOICES = 5;

/** Opens or closes the box for a view that has just changed. */
export function followDialogue(desk: Desk): void {
  const { client } = desk;
  const { dialogue } = client.views;
  if (!dialogue || !isInEarshot(client)) return desk.close("dialogue");
  if (dialogue.lines.length + dialogue.choices.length > 0) return desk.open("dialogue");
  if (desk.main !== "dialogue") notify(`${speakerName(client)} has nothing to say`);
  desk.close("dialogue");
}

/** One with no name of its own goes by its prefab's. */
export function speakerName({ views: { dialogue }, world }: Client): string {
  const name = dialogue?.name ?? "";
  return world?.prefabs.has(name) ? capitalised(words(name)) : name;
}

export function DialoguePanel() {
  const desk = useDesk();
  const { dialogue } = desk.client.views;
  useEffect(() => {
    const timer = setInterval(() => isInEarshot(desk.client) || desk.close("dialogue"), WATCH_MS);
    return () => clearInterval(timer);
  }, []);
  if (!dialogue) return null;
  return (
    <>
      <div class="lines column" aria-live="polite">
        {dialogue.lines.map((line) => (
          <p>{line}</p>
        ))}
      </div>
      <Choices dialogue={dialogue} />
    </>
  );
}

function Choices({ dialogue: { npc, choices } }: { dialogue: Dialogue }) {
  const [desk, act] = [useDesk(), useAct()];
  const list = useRef<HTMLDivElement>(null);
  const isWaiting = useRef(false);
  const choose = async ({ quest, step }: Choice) => {
    if (isWaiting.current) return;
    isWaiting.current = true;
    await act("quests.choose", { npc: BigInt(npc), quest, step });
    isWaiting.current = false;
  };
  useLayoutEffect(() => pressByNumber(() => list.current?.querySelectorAll("button")), []);
  return (
    <div ref={list} class={choices.length > FEW_CHOICES ? "choices many" : "choices"}>
      {choices.map((choice, at) => (
        <Answer
          key={`${choice.quest}.${choice.step}`}
          choice={choice}
          shortcut={KEYS.at(at)}
          choose={() => choose(choice)}
        />
      ))}
      {choices.length === 0 && (
        <button aria-keyshortcuts={KEYS[0]} onClick={() => desk.close("dialogue")}>
          <kbd aria-hidden="true">{KEYS[0]}</kbd>
          <span>Goodbye.</span>
        </button>
      )}
    </div>
  );
}

function Answer(props: { choice: Choice; shortcut: string | undefined; choose: () => void }) {
  const { client } = useDesk();
  const { text, takes, gives, lacks } = props.choice;
  // The view has no count for what is needed and not taken.
  const wants = lacks.flatMap((role) => {
    const label = labelOf(client.world?.catalogue, role);
    if (!Object.hasOwn(takes, role)) return label;
    const shortBy = takes[role] - heldOf(client, role);
    return shortBy > 0 ? `${shortBy} more ${label}` : label;
  });
  return (
    <button disabled={lacks.length > 0} aria-keyshortcuts={props.shortcut} onClick={props.choose}>
      <kbd aria-hidden="true">{props.shortcut}</kbd>
      <span class="grow">
        {text}
        <span class="terms row wrap">
          <Items counts={takes} sign="−" />
          <Items counts={gives} sign="+" />
        </span>
        {wants.length > 0 && <small class="short">You need {wants.join(", ")}</small>}
      </span>
    </button>
  );
}

function Items({ counts, sign }: { counts: Counts; sign: "−" | "+" }) {
  const catalogue = useDesk().client.world?.catalogue;
  return Object.entries(counts).map(([item, count]) => (
    <span class={sign === "+" ? "row met" : "row"}>
      <Picture item={item} />
      {`${sign}${count} ${labelOf(catalogue, item)}`}
    </span>
  ));
}

/** The digits are taken before the world's own keys hear of them. Returns a function that stops it. */
function pressByNumber(buttons: () => NodeListOf<HTMLButtonElement> | undefined): () => void {
  const press = (event: KeyboardEvent) => {
    const at = KEYS.findIndex((key) => event.code === codeOf(key) || event.code === `Numpad${key}`);
    if (at < 0 || event.ctrlKey || event.metaKey || event.altKey || isTextField(event.target))
      return;
    event.stopPropagation();
    if (!event.repeat) buttons()?.[at]?.click();
  };
  addEventListener("keydown", press, true);
  return () => removeEventListener("keydown", press, true);
}

function isInEarshot(client: Client): boolean {
  const { dialogue } = client.views;
  const rangeM = client.world?.actions.get("quests.choose")?.rangeM ?? 0;
  return dialogue !== undefined && distanceToM(client, BigInt(dialogue.npc)) <= rangeM + SLACK_M;
}
