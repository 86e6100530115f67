// What a followed player is sent.
import type { Sent } from "../api/live.js";
import type { Asked } from "../server/hooks.js";
import { bytesPerS, count, percent } from "../widgets/format.js";
import { Facts, Section } from "../widgets/layout.js";
import { Answered } from "../widgets/states.js";
import { Bars } from "../widgets/table.js";

export function SentTo({ sent }: { sent: Asked<Sent> }) {
  return (
    <Section title="What they are sent">
      <Answered asked={sent}>
        {({ client, entities, components, prefabs }) => (
          <>
            <Facts
              of={{
                Transport: client.transport === "quic" ? "QUIC" : "WebSocket",
                "Round trip": client.round_trip_ms && `${count(client.round_trip_ms)} ms`,
                Loss: percent(client.loss),
                Traffic: `${bytesPerS(client.bytes_per_s)} of ${bytesPerS(client.budget_bytes_per_s)}`,
                "In view": `${count(client.in_view)}, with ${count(client.backlog)} owed news`,
              }}
            />
            <h3 class="muted">Bytes by component</h3>
            <Bars of={components.slice(0, 8)} format={bytesPerS} />
            <h3 class="muted">Bytes by prefab</h3>
            <Bars of={prefabs.slice(0, 8)} format={bytesPerS} />
            <h3 class="muted">Entities in view</h3>
            <Bars of={tally(entities)} format={count} empty="None." />
            <small class="muted">What they are not told of is faint on the map.</small>
          </>
        )}
      </Answered>
    </Section>
  );
}

function tally(entities: Sent["entities"]): [string, number][] {
  const counts = new Map<string, number>();
  for (const { prefab } of entities) counts.set(prefab, (counts.get(prefab) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
