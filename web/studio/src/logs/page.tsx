// The logs of every node, and the changes that have been made through the Studio.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Change, LogLine } from "../api/live.js";
import { call } from "../server/calls.js";
import { useAnswer, usePolling } from "../server/hooks.js";
import { useAddress } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { useStudio } from "../shell/studio.js";
import { FilterBox, Views } from "../shell/tools.js";
import { Choice, type Options, Toggle } from "../widgets/controls.js";
import { count, dateAndTime, timeOfDay } from "../widgets/format.js";
import { Page } from "../widgets/layout.js";
import { Answered, Empty, Failed, Loading, Notice } from "../widgets/states.js";
import { type Column, Table } from "../widgets/table.js";
import "./logs.css";
import { splitAtPlaces } from "./places.js";
import { SourceLink, SourceView } from "./source.js";

const MOST_KEPT = 10_000;
const MOST_SHOWN = 500;
const RANKS = { error: 0, warn: 1, info: 2, debug: 3 };
const LEVELS: Options<number> = [
  [RANKS.debug, "Everything"],
  [RANKS.info, "Info and worse"],
  [RANKS.warn, "Warnings and errors"],
  [RANKS.error, "Errors"],
];
const VIEWS: Options<string> = [
  ["", "Log"],
  ["changes", "Changes"],
];
const CHANGE_COLUMNS: Column<Change>[] = [
  { title: "When", value: ({ time_ms }) => time_ms, show: ({ time_ms }) => dateAndTime(time_ms) },
  { title: "Who", value: ({ who }) => who },
  { title: "What", value: ({ what }) => what },
];

type Matcher = (text: string) => boolean;

export default function LogsPage() {
  const { view = "" } = useAddress().params;
  const [filter, setFilter] = useState("");
  const [rank, setRank] = useState(RANKS.debug);
  const [follows, setFollows] = useState(true);
  const matches: Matcher = (text) => text.toLowerCase().includes(filter.trim().toLowerCase());
  useShortcuts("Logs", [{ keys: "f", does: "Follow the newest", run: () => setFollows(!follows) }]);

  const tools = (
    <>
      <Views of={VIEWS} />
      <div class="search">
        <FilterBox page="Logs" onInput={setFilter} />
      </div>
      {!view && <Choice label="Level" value={rank} options={LEVELS} onChange={setRank} />}
      {!view && <Toggle label="Follow" value={follows} onChange={setFollows} />}
    </>
  );
  return (
    <Page title="Logs" tools={tools}>
      {view ? <Changes matches={matches} /> : <Log {...{ matches, rank, follows, setFollows }} />}
      <SourceView />
    </Page>
  );
}

function Log(props: {
  matches: Matcher;
  rank: number;
  follows: boolean;
  setFollows(follows: boolean): void;
}) {
  const { matches, rank, follows } = props;
  const { world } = useStudio();
  const { lines, error, reload } = useLines();
  const sheet = useRef<HTMLDivElement>(null);
  // What is being read stays still until the log is followed again.
  const held = useRef(lines);
  if (follows || !held.current) held.current = lines;
  useLayoutEffect(() => {
    if (follows) sheet.current?.scrollTo(0, sheet.current.scrollHeight);
  });
  if (!held.current) return error ? <Failed error={error} retry={reload} /> : <Loading />;

  const matching = held.current.filter(({ level, text }) => RANKS[level] <= rank && matches(text));
  if (matching.length === 0) {
    const title = held.current.length > 0 ? "No line matches" : "Nothing has been logged";
    return <Empty title={title}>What scripts print, and their errors, come here.</Empty>;
  }
  function handleScroll() {
    const { scrollTop, scrollHeight, clientHeight } = sheet.current!;
    props.setFollows(scrollTop + clientHeight > scrollHeight - 8);
  }
  return (
    <div ref={sheet} class="sheet log" role="log" aria-live="off" onScroll={handleScroll}>
      {matching.length > MOST_SHOWN && (
        <Notice>
          {count(matching.length - MOST_SHOWN)} older lines match. Filter to see them.
        </Notice>
      )}
      {matching.slice(-MOST_SHOWN).map((line) => (
        <div key={`${line.node} ${line.serial}`} class={`line level-${line.level}`}>
          <time title={dateAndTime(line.time_ms)}>{timeOfDay(line.time_ms)}</time>
          {world.is_cluster && <span class="muted">node {line.node}</span>}
          <b>{line.level}</b>
          <p>
            {splitAtPlaces(line.text).map((piece) =>
              typeof piece === "string" ? piece : <SourceLink {...piece} />,
            )}
          </p>
        </div>
      ))}
      {error && <Notice tone="bad">{error.message}</Notice>}
    </div>
  );
}

function useLines() {
  const [lines, setLines] = useState<LogLine[]>();
  const known = useRef<{ after: Record<number, number>; lines: LogLine[] }>(null);
  async function ask(signal: AbortSignal) {
    const { after, lines: old } = known.current ?? { after: {}, lines: [] };
    // After a failure all is asked for again: a server that has restarted counts from the start.
    known.current = null;
    const { lines: fresh } = await call("logs", { after }, signal);
    for (const { node, serial } of fresh) after[node] = Math.max(after[node] ?? 0, serial);
    fresh.sort((a, b) => a.time_ms - b.time_ms);
    known.current = { after, lines: fresh.length ? [...old, ...fresh].slice(-MOST_KEPT) : old };
    setLines(known.current.lines);
  }
  return { lines, ...usePolling(ask, 700) };
}

function Changes({ matches }: { matches: Matcher }) {
  const asked = useAnswer("changes", {}, 3000);
  return (
    <div class="sheet section changes">
      <Answered asked={asked}>
        {({ changes }) =>
          changes.length === 0 ? (
            <Empty title="Nothing has been changed">
              Each change that is made in the Studio is listed here, with who made it.
            </Empty>
          ) : (
            <Table
              label="Changes"
              columns={CHANGE_COLUMNS}
              rows={changes.filter(({ who, what }) => matches(`${who} ${what}`))}
              empty="No change matches."
            />
          )
        }
      </Answered>
    </div>
  );
}
