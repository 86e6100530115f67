// What a loot table gives in 1,000 rolls, as it is being edited.
import { useState } from "preact/hooks";
import type { Rolls as Rolled } from "../api/forge.js";
import { useAnswer } from "../server/hooks.js";
import { brief, count, percent } from "../widgets/format.js";
import { Section } from "../widgets/layout.js";
import { Answered, Empty } from "../widgets/states.js";
import { numbers, Table } from "../widgets/table.js";
import { useBench } from "./bench.js";
import { ItemIcon } from "./icons.js";

export function Rolls({ table }: { table: string }) {
  const { settled, problems, catalogue, conflicts } = useBench();
  const [seed, setSeed] = useState(1);
  const isBlocked = conflicts.length > 0 || problems.some(({ is_fatal }) => is_fatal);
  const asked = useAnswer("items/rolls", isBlocked ? null : { edits: settled, table, seed });
  if (isBlocked) return <Empty title="It cannot be rolled">Put the problems right first.</Empty>;
  const again = <button onClick={() => setSeed(seed + 1)}>Roll again</button>;
  return (
    <div class="sheet">
      <Section title="1,000 rolls" tools={again}>
        <Answered asked={asked}>
          {({ rolls, empty, items }) => (
            <>
              <Table<Rolled["items"][number]>
                label="Rolls"
                rows={items}
                empty="No roll gave anything."
                columns={[
                  {
                    title: "Item",
                    value: ({ item }) => item,
                    show: ({ item }) => (
                      <span class="row">
                        <ItemIcon of={catalogue?.items[item] ?? {}} /> {item}
                      </span>
                    ),
                  },
                  {
                    title: "Rolls that gave it",
                    value: (row) => row.rolls,
                    show: (row) => (
                      <span class="row">
                        <meter value={row.rolls} max={rolls} /> {percent(row.rolls / rolls)}
                      </span>
                    ),
                  },
                  numbers("Total", ({ total }) => total),
                  numbers("Mean", ({ total }) => total / rolls, brief),
                  numbers("Most", ({ most }) => most),
                ]}
              />
              <p class="muted">
                {count(empty)} of {count(rolls)} rolls gave nothing.
              </p>
            </>
          )}
        </Answered>
      </Section>
    </div>
  );
}
