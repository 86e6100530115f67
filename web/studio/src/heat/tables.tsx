// How players fare on each map and in each quest.
import type { Filter, Row } from "../api/telemetry.js";
import { saveFile } from "../server/calls.js";
import { useAnswer } from "../server/hooks.js";
import { linkTo, useAddress } from "../shell/address.js";
import { coordinates, percent, seconds } from "../widgets/format.js";
import { Icon } from "../widgets/icons.js";
import { Section } from "../widgets/layout.js";
import { Answered, Notice } from "../widgets/states.js";
import { numbers, Table } from "../widgets/table.js";
import { tableAsCsv } from "./csv.js";

export function Outcomes({ filter }: { filter: Filter }) {
  const asked = useAnswer("telemetry/tables", { filter: { ...filter, event: undefined } });
  return (
    <div class="sheet outcomes" aria-busy={asked.isStale}>
      <Answered asked={asked}>
        {({ maps, quests, is_partial }) => (
          <>
            {is_partial && (
              <Notice tone="warn">
                There are too many events, so only the newest were counted. Choose a shorter time.
              </Notice>
            )}
            <Rows subject="Map" rows={maps} />
            <Rows subject="Quest" rows={quests} />
          </>
        )}
      </Answered>
    </div>
  );
}

function Rows({ subject, rows }: { subject: "Map" | "Quest"; rows: Row[] }) {
  const { params } = useAddress();
  const word = subject.toLowerCase();
  const save = () =>
    saveFile(new Blob([tableAsCsv(word, rows)], { type: "text/csv" }), `${word}s.csv`);
  const showPlaces = ({ name, places }: Row) =>
    places.map(({ at, count, step }) => {
      const map = subject === "Map" ? name : params.map;
      return (
        <p>
          <a href={linkTo("heat", { ...params, view: null, event: "quit", map, at: at.join() })}>
            {coordinates(at, 0)}
          </a>
          <span class="muted">
            {" "}
            × {count} {step && `after ${step}`}
          </span>
        </p>
      );
    });
  const tools = (
    <button disabled={rows.length === 0} onClick={save}>
      <Icon name="download" /> Export {word}s
    </button>
  );
  return (
    <Section title={`${subject}s`} tools={tools}>
      <Table<Row>
        label={`${subject}s`}
        rows={rows}
        empty={`Nobody has attempted a ${word} under these filters.`}
        columns={[
          { title: subject, value: (row) => row.name },
          numbers("Attempts", (row) => row.attempts),
          numbers("Finished", (row) => row.finished),
          numbers("Share", (row) => (row.attempts ? row.finished / row.attempts : null), percent),
          numbers("Median time", (row) => row.seconds, seconds),
          numbers("Deaths", (row) => row.deaths),
          numbers("Stuck", (row) => row.stuck),
          numbers("Gave up", (row) => row.gave_up),
          {
            title: "Where they gave up",
            value: (row) => row.places[0]?.count ?? 0,
            show: showPlaces,
          },
        ]}
      />
    </Section>
  );
}
