// Lists the recordings and the reports, and moves their files in and out.
import type { Recording } from "../api/replay.js";
import { download, upload } from "../server/calls.js";
import { useAnswer } from "../server/hooks.js";
import { go, linkTo } from "../shell/address.js";
import { useStudio } from "../shell/studio.js";
import { FileButton, IconButton } from "../widgets/controls.js";
import { bytes, dateAndTime } from "../widgets/format.js";
import { Page, Section } from "../widgets/layout.js";
import { Answered, Empty } from "../widgets/states.js";
import { type Column, Table } from "../widgets/table.js";
import { attempt, toast } from "../widgets/toasts.js";

const LIST_EVERY_MS = 3000;
const MOST_BYTES = 256 << 20;

export function Library() {
  const { me } = useStudio();
  const asked = useAnswer("recordings", {}, LIST_EVERY_MS);
  const tools = me.role === "admin" && (
    <>
      <span class="spacer" />
      <FileButton label="Add a file" onFile={add} />
    </>
  );
  return (
    <Page title="Replays" tools={tools}>
      <div class="stage">
        <Answered asked={asked}>{({ recordings }) => <Lists all={recordings} />}</Answered>
      </div>
    </Page>
  );
}

/** For admins only, as a recording holds players' logins. */
export function DownloadButton({ of: { node, name } }: { of: Recording }) {
  if (useStudio().me.role !== "admin") return null;
  const save = () => attempt(download("recordings/download", { node, name }, name));
  return <IconButton icon="download" label={`Download ${name}`} onClick={save} />;
}

function Lists({ all }: { all: Recording[] }) {
  const { is_cluster } = useStudio().world;
  if (all.length === 0) {
    return (
      <Empty title="Nothing has been recorded">
        Start the world with <code>throng run --record</code> to keep all that happens. A player who
        presses <kbd>F8</kbd> in the viewer saves the last 30 seconds, with a note.
      </Empty>
    );
  }
  const newest = [...all].sort((a, b) => b.time_ms - a.time_ms);
  const opening = (title: string, text: (row: Recording) => string): Column<Recording> => ({
    title,
    value: text,
    show: (row) => <a href={linkTo("replays", { node: row.node, name: row.name })}>{text(row)}</a>,
  });
  const rest: Column<Recording>[] = [
    { title: "Time", value: (row) => dateAndTime(row.time_ms), isNumber: true },
    ...(is_cluster ? [{ title: "Node", value: (row: Recording) => row.node, isNumber: true }] : []),
    { title: "Sim", value: (row) => row.sim, isNumber: true },
    { title: "Size", value: (row) => row.bytes, show: (row) => bytes(row.bytes), isNumber: true },
    { title: "", value: () => null, show: (row) => <DownloadButton of={row} />, isNumber: true },
  ];
  return (
    <div class="sheet recordings">
      <Section title="Reports">
        <Table
          label="Reports"
          rows={newest.filter(({ report }) => report)}
          columns={[
            opening("Note", ({ report }) => report?.note || "No note"),
            { title: "Player", value: ({ report }) => report?.player ?? null },
            ...rest,
          ]}
          empty="None yet. A player makes one by pressing F8 in the viewer."
        />
      </Section>
      <Section title="Recordings">
        <Table
          label="Recordings"
          rows={newest.filter(({ report }) => !report)}
          columns={[opening("File", ({ name }) => name), ...rest]}
          empty="None yet. Start the world with --record to make one."
        />
      </Section>
    </div>
  );
}

function add(file: File): void {
  if (file.size > MOST_BYTES) return toast("A recording may be at most 256 MiB.", "bad");
  toast(`Adding ${file.name}…`);
  const adding = upload("recordings/add", file.name, file);
  void attempt(adding.then(({ node, name }) => go("replays", { node, name })));
}
