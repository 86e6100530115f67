// The quests that the player has begun, won and lost.
import type { Objective, Quest } from "@throng/client";
import { useDesk } from "../panels/hooks.js";
import { Picture } from "../panels/items/picture.js";
import { labelOf } from "../panels/items/stacks.js";
import { Empty, Section } from "../panels/widgets.js";
import { heldOf } from "./goals.js";

const STAGES = { active: "Active", won: "Complete", lost: "Failed" };

export function JournalPanel() {
  const quests = useDesk().client.views.journal?.quests ?? [];
  if (quests.length === 0) return <Empty>You have no quests yet.</Empty>;
  return Object.entries(STAGES).map(([stage, title]) => {
    const listed = quests.filter((quest) => quest.stage === stage);
    return (
      listed.length > 0 && (
        <Section key={stage} title={title}>
          {listed.map((quest) => (
            <Page key={quest.name} quest={quest} />
          ))}
        </Section>
      )
    );
  });
}

function Page({ quest: { title, summary, stage, log, objectives } }: { quest: Quest }) {
  return (
    <details class={`card quest ${stage}`} open={stage === "active"}>
      <summary class="title">{title}</summary>
      {summary && <p class="hint">{summary}</p>}
      <ul class="log">
        {log.map((line) => (
          <li>{line}</li>
        ))}
      </ul>
      <Objectives objectives={objectives} />
    </details>
  );
}

export function Objectives({ objectives }: { objectives: readonly Objective[] }) {
  return (
    <ul class="objectives">
      {objectives.map(({ step, text, done, count, items }) => (
        <li key={step}>
          <p class="row">
            {text}
            {count > 1 && <span class="end">{`${done} / ${count}`}</span>}
          </p>
          {Object.entries(items).map(([role, count]) => (
            <Held role={role} count={count} />
          ))}
        </li>
      ))}
    </ul>
  );
}

function Held({ role, count }: { role: string; count: number }) {
  const { client } = useDesk();
  const held = Math.min(heldOf(client, role), count);
  return (
    <p class="row hint">
      <Picture item={role} />
      {labelOf(client.world?.catalogue, role)}
      <span class={held === count ? "end met" : "end"}>{`${held} / ${count}`}</span>
    </p>
  );
}
