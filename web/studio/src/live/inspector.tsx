// One entity: where it is, what it plans, its components, and what can be done to it.
import type { Entity, Sent } from "../api/live.js";
import type { Asked } from "../server/hooks.js";
import { setParams } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { IconButton } from "../widgets/controls.js";
import { coordinates, plural, seconds } from "../widgets/format.js";
import { Facts, Section } from "../widgets/layout.js";
import { Empty, Failed, Loading } from "../widgets/states.js";
import { ComponentFields } from "./fields.js";
import { nameOf } from "./layers.js";
import { Moderation } from "./moderation.js";
import { SentTo } from "./sent.js";
import { EntityLink } from "./values.js";

/** What the map does with the chosen entity. */
export type Mode = "look" | "follow" | "teleport";

interface Moding {
  mode: Mode;
  onMode(mode: Mode): void;
}

export function Inspector({ asked, sent, ...moding }: Moding & Watching) {
  const { value: entity, error, isStale, reload } = asked;
  const close = <IconButton icon="close" label="Close" onClick={() => setParams({ id: null })} />;
  if (error && (error.status === 404 || isStale)) {
    const last = isStale ? undefined : entity;
    return (
      <Section title={last ? nameOf(last) : "Entity"} tools={close}>
        {error.status === 404 ? (
          <Empty title="It is not in the world">It has despawned, or its player has left.</Empty>
        ) : (
          <Failed error={error} retry={reload} />
        )}
        {last?.player && (
          <div class="row deeds">
            <Moderation entity={last} deeds={["Mute", "Ban"]} />
          </div>
        )}
      </Section>
    );
  }
  if (!entity || isStale) return <Loading />;
  return (
    <>
      <Section title={nameOf(entity)} tools={close}>
        <Summary entity={entity} />
        <Deeds entity={entity} {...moding} />
      </Section>
      {moding.mode === "follow" && entity.player?.is_connected && <SentTo sent={sent} />}
      {entity.mind && <Mind mind={entity.mind} />}
      {entity.components.map((component) => (
        <ComponentFields key={component.name} id={entity.id} {...{ component, reload }} />
      ))}
      {entity.timers.length > 0 && (
        <Section title="Timers">
          <Facts of={Object.fromEntries(entity.timers.map((t) => [t.name, seconds(t.seconds)]))} />
        </Section>
      )}
    </>
  );
}

interface Watching {
  asked: Asked<Entity>;
  sent: Asked<Sent>;
}

function Summary({ entity }: { entity: Entity }) {
  const { player, walk, owner } = entity;
  const ahead = walk?.path.length ? `, ${plural(walk.path.length, "point")} to go` : "";
  return (
    <Facts
      of={{
        Prefab: entity.prefab,
        Id: <code>{entity.id}</code>,
        Position: coordinates(entity.at),
        Speed: `${Math.hypot(...entity.velocity).toFixed(1)} m/s`,
        Sim: `${entity.sim}${entity.instance ? `, instance ${entity.instance}` : ""}`,
        Owner: owner && owner !== entity.id ? <EntityLink id={owner} /> : null,
        Account: player && (player.guest ? "guest" : player.role),
        Connection: player && !player.is_connected ? <span class="warn">dropped</span> : null,
        Walk: walk && walk.state + ahead,
      }}
    />
  );
}

function Deeds({ entity, mode, onMode }: Moding & { entity: Entity }) {
  const toggle = (wanted: Mode) => () => onMode(mode === wanted ? "look" : wanted);
  useShortcuts("Live map", [
    { keys: "f", does: "Follow", run: toggle("follow") },
    { keys: "t", does: "Teleport", run: toggle("teleport") },
  ]);
  return (
    <div class="row wraps deeds">
      <button aria-pressed={mode === "follow"} title="Follow (F)" onClick={toggle("follow")}>
        Follow
      </button>
      <button aria-pressed={mode === "teleport"} title="Teleport (T)" onClick={toggle("teleport")}>
        Teleport
      </button>
      {entity.player && <Moderation entity={entity} deeds={["Kick", "Mute", "Ban"]} />}
    </div>
  );
}

function Mind({ mind }: { mind: NonNullable<Entity["mind"]> }) {
  return (
    <Section title="Plan">
      {mind.plan.length === 0 && <p class="muted">It has no plan at the moment.</p>}
      <ol class="plan">
        {mind.plan.map((task, index) => (
          <li
            class={index < mind.step ? "muted" : ""}
            aria-current={index === mind.step ? "step" : undefined}
          >
            {task}
          </li>
        ))}
      </ol>
      <Facts of={mind.facts} />
    </Section>
  );
}
