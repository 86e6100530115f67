// What is known of a recording: a report's note and profile, and whether it came out the same.
import { Trace } from "../profiler/trace.js";
import { bytes, coordinates, count, dateAndTime, micros } from "../widgets/format.js";
import { Facts, Section } from "../widgets/layout.js";
import { Notice } from "../widgets/states.js";
import type { Playback } from "./playback.js";

const MOST_PARTS = 5;
const TRACE_PX = 110;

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
  const longest = (parts: (readonly [string, number])[]) => (
    <Facts
      of={Object.fromEntries(
        parts
          .sort((a, b) => b[1] - a[1])
          .slice(0, MOST_PARTS)
          .map(([name, us]) => [name, micros(us)]),
      )}
    />
  );
  const totalUs = measured.systems.reduce((sum, us) => sum + us, 0);
  return (
    <Section title={`This tick took ${micros(totalUs)}`}>
      {longest(profile.systems.map((name, at) => [name, measured.systems[at]]))}
      {measured.handlers.length > 0 && <h3>In handlers</h3>}
      {longest(measured.handlers.map(([name, , us]) => [name, us]))}
    </Section>
  );
}
