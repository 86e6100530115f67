// What is known of a recording: a report's note and profile, and whether it came out the same.
import { totalUs } from "../profiler/ticks.js";
import { Trace } from "../profiler/trace.js";
import { seriesColour } from "../widgets/colours.js";
import { bytes, coordinates, count, dateAndTime, micros } from "../widgets/format.js";
import { Facts, Section } from "../widgets/layout.js";
import { Notice } from "../widgets/states.js";
import type { Playback } from "./playback.js";

const MOST_PARTS = 5;
const TRACE_PX = 100;

export function Details({ playback }: { playback: Playback }) {
  const { opened, reel, spectator, player, tick } = playback;
  const { report } = opened;
  const { diverged } = reel;
  const member = player === undefined ? undefined : spectator.cast.members.get(player);
  return (
    <aside class="side replay">
      {diverged && (
        <div class="section">
          <Notice tone="bad">
            <strong>This replay diverged at tick {diverged.tick}.</strong> From there on it may not
            show what happened.
          </Notice>
          <pre>{diverged.detail}</pre>
          <button onClick={() => playback.step(diverged.tick - tick)}>Go to that tick</button>
        </div>
      )}
      <Section title={report ? "Report" : "Recording"}>
        {report?.note && <blockquote>{report.note}</blockquote>}
        <Facts
          of={{
            From: report?.player,
            At: report && coordinates(report.at, 0),
            Time: dateAndTime(opened.time_ms),
            Sim: opened.sim,
            Size: bytes(opened.bytes),
          }}
        />
      </Section>
      <Section title="This moment">
        <Facts
          of={{
            Tick: tick,
            Entities: count(spectator.cast.members.size),
            Players: count(spectator.cast.players.length),
            "Player at": member?.to && coordinates([member.to.x, member.to.y, member.to.z]),
            "Sees to": member && `${count(member.viewM)} m`,
          }}
        />
      </Section>
      <Costs playback={playback} />
    </aside>
  );
}

export function Profile({ playback }: { playback: Playback }) {
  const { profile, tick_rate } = playback.opened;
  if (!profile?.ticks.length) return null;
  return (
    <div class="profile">
      <Trace
        {...profile}
        periodUs={1e6 / tick_rate}
        selected={playback.tick}
        heightPx={TRACE_PX}
        onSelect={({ tick }) => playback.step(tick - playback.tick)}
      />
    </div>
  );
}

function Costs({ playback }: { playback: Playback }) {
  const { profile } = playback.opened;
  const measured = profile?.ticks.find(({ tick }) => tick === playback.tick);
  if (!profile || !measured) return null;
  const systems = profile.systems.map((name, at) => ({
    name,
    us: measured.systems[at],
    colour: seriesColour(at),
  }));
  return (
    <Section title={`This tick took ${micros(totalUs(measured))}`}>
      <Longest of={systems} />
      {measured.handlers.length > 0 && <h3>In handlers</h3>}
      <Longest of={measured.handlers.map(([name, , us]) => ({ name, us }))} />
    </Section>
  );
}

function Longest({ of }: { of: { name: string; us: number; colour?: string }[] }) {
  const longest = [...of].sort((a, b) => b.us - a.us).slice(0, MOST_PARTS);
  return (
    <ul class="costs">
      {longest.map(({ name, us, colour }) => (
        <li class="row">
          {colour && <i class="swatch" style={{ background: colour }} />}
          <span class="spacer" title={name}>
            {name}
          </span>{" "}
          {micros(us)}
        </li>
      ))}
    </ul>
  );
}
