// The world's lobbies and their open instances, and where the player is or waits to be.
import { type Instance, type Lobbies, type Lobby, lobbyOf } from "@throng/client";
import { useEffect } from "preact/hooks";
import { useDesk } from "../hooks.js";
import { useAct } from "../report.js";
import { Section } from "../widgets.js";

export function LobbyPanel() {
  const { client } = useDesk();
  useEffect(() => lobbyOf(client).watch(), [client]);
  const { lobby: view, company } = client.views;
  if (!view) return null;
  const leads = company?.party?.leader === String(client.avatar);
  const goers = leads ? company.party.members.filter(({ online }) => online).length : 1;
  return (
    <>
      <Whereabouts {...view} />
      {view.lobbies.map((lobby) => (
        <Listing key={lobby.name} lobby={lobby} view={view} goers={goers} />
      ))}
      {goers > 1 && <p class="hint">You lead a party of {goers}, which goes where you go.</p>}
    </>
  );
}

/** One action leaves the queue or else the instance, so only one of the two is offered. */
function Whereabouts({ within, waiting_for }: Lobbies) {
  const act = useAct();
  if (!within && !waiting_for) return null;
  return (
    <div class="card whereabouts row">
      <p class="grow" role="status">
        {waiting_for ? "Waiting for " : "You are in "}
        <bdi class="name">{waiting_for ?? (within && titleOf(within))}</bdi>
      </p>
      <button onClick={() => act("lobby.leave")}>{waiting_for ? "Cancel" : "Leave"}</button>
    </div>
  );
}

interface ListingProps {
  lobby: Lobby;
  view: Lobbies;
  /** How many would go: the player, and the party if the player leads one. */
  goers: number;
}

function Listing({ lobby, view, goers }: ListingProps) {
  const act = useAct();
  const { name, min_players: least, max_players: most, queued } = lobby;
  const instances = view.instances.filter((instance) => instance.lobby === name);
  const size = least === most ? most : `${least} to ${most}`;
  return (
    <Section title={name}>
      <div class="row">
        <span class="hint grow">
          {size} {most === 1 ? "player" : "players"}
          {queued > 0 && `, ${queued} waiting`}
        </span>
        <button
          class="primary"
          disabled={view.waiting_for === name || goers > most}
          onClick={() => act("lobby.queue", { lobby: name })}
        >
          Queue
        </button>
        <button
          disabled={goers < least || goers > most}
          onClick={() => act("lobby.open", { lobby: name })}
        >
          Start
        </button>
      </div>
      <p class="hint">{adviceOn(lobby, goers)}</p>
      <ul class="roster">
        {instances.map((instance) => (
          <li key={instance.id} class="row">
            <bdi class="name">{titleOf(instance)}</bdi>
            <span class="tag">
              {instance.players} of {most}
            </span>
            {instance.id === view.within?.id ? (
              <span class="hint end">you are here</span>
            ) : (
              <button
                class="end"
                disabled={instance.players + goers > most}
                onClick={() => act("lobby.join", { instance: instance.id })}
              >
                Join
              </button>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}

function adviceOn({ min_players: least, max_players: most }: Lobby, goers: number): string {
  if (goers > most) return "Your party is too large for this.";
  if (goers < least)
    return `Queue to play with others, or lead a party of ${least} to start your own.`;
  return "Queue to play with others, or start your own.";
}

export function titleOf({ lobby, id }: Instance): string {
  return `${lobby} #${id}`;
}
