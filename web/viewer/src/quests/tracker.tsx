// The first few objectives, always in sight.
import { useDesk } from "../panels/hooks.js";
import { activeQuests } from "./goals.js";
import { Objectives } from "./journal.js";

const MAX_OBJECTIVES = 5;

export function Tracker() {
  const { client } = useDesk();
  const quests = activeQuests(client).filter(({ objectives }) => objectives.length > 0);
  if (quests.length === 0 || client.status.state !== "playing") return null;
  const all = quests.flatMap(({ objectives }) => objectives);
  const shown = new Set(all.slice(0, MAX_OBJECTIVES));
  return (
    <aside class="panel column" aria-label="Objectives">
      {quests
        .filter(({ objectives }) => shown.has(objectives[0]))
        .map(({ name, title, objectives }) => (
          <div key={name}>
            <p class="name">{title}</p>
            <Objectives objectives={objectives.filter((each) => shown.has(each))} />
          </div>
        ))}
      {all.length > shown.size && <p class="hint">{all.length - shown.size} more in the journal</p>}
    </aside>
  );
}
