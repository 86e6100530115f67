// Where the bytes and the memory go.
import type { Client } from "../api/live.js";
import { useAnswer } from "../server/hooks.js";
import { linkTo } from "../shell/address.js";
import { bytes, bytesPerS, count, percent, plural } from "../widgets/format.js";
import { Section } from "../widgets/layout.js";
import { Answered, Empty } from "../widgets/states.js";
import { Bars, type Column, numbers, Table } from "../widgets/table.js";

const CLIENT_COLUMNS: Column<Client>[] = [
  {
    title: "Player",
    value: ({ name }) => name,
    show: ({ avatar, name }) => <a href={linkTo("map", { id: avatar })}>{name || avatar}</a>,
  },
  { title: "Transport", value: ({ transport }) => (transport === "quic" ? "QUIC" : "WebSocket") },
  numbers("Node", ({ node }) => node),
  numbers(
    "Round trip",
    ({ round_trip_ms }) => round_trip_ms,
    (ms) => `${count(ms)} ms`,
  ),
  numbers("Loss", ({ loss }) => loss, percent),
  numbers("Sent", ({ bytes_per_s }) => bytes_per_s, bytesPerS),
  numbers("Budget", ({ budget_bytes_per_s }) => budget_bytes_per_s, bytesPerS),
  numbers("Used", (client) => client.bytes_per_s / (client.budget_bytes_per_s || 1), percent),
  numbers("In view", ({ in_view }) => in_view),
  numbers("Backlog", ({ backlog }) => backlog),
];

export function NetworkUse() {
  const asked = useAnswer("profile/network", {}, 1000);
  const note = <small class="muted">to all clients, from a sample</small>;
  return (
    <Answered asked={asked}>
      {({ components, prefabs, clients, client_count }) =>
        client_count === 0 ? (
          <Empty title="Nobody is connected">
            Open the viewer, or start the world with <code>--bots 20</code>.
          </Empty>
        ) : (
          <>
            <div class="columns">
              <Section title="Bytes by component" tools={note}>
                <Bars of={components} format={bytesPerS} empty="Sampling…" />
              </Section>
              <Section title="Bytes by prefab" tools={note}>
                <Bars of={prefabs} format={bytesPerS} empty="Sampling…" />
              </Section>
            </div>
            <Section title={plural(client_count, "client")}>
              {clients.length < client_count && (
                <p class="muted">These {count(clients.length)} have the longest round trips.</p>
              )}
              <Table
                label="Clients"
                columns={CLIENT_COLUMNS}
                rows={[...clients].sort(byName)}
                empty="None."
              />
            </Section>
          </>
        )
      }
    </Answered>
  );
}

/** In the server's order, rows would change places with every answer. */
function byName(a: Client, b: Client): number {
  return (a.name ?? a.avatar).localeCompare(b.name ?? b.avatar, "en", { numeric: true });
}

export function MemoryUse() {
  const asked = useAnswer("profile/memory", {}, 2000);
  return (
    <Answered asked={asked}>
      {({ nodes }) => (
        <div class="columns">
          {nodes.map(({ node, resident, parts }) => (
            <Section key={node} title={`Node ${node}`}>
              <p class="muted">
                {resident !== null && `${bytes(resident)} is resident. `}These estimates add up to{" "}
                {bytes(parts.reduce((sum, [, amount]) => sum + amount, 0))}.
              </p>
              <Bars of={parts.filter(([, amount]) => amount > 0)} format={bytes} />
            </Section>
          ))}
        </div>
      )}
    </Answered>
  );
}
