// Each quest as a graph, with what its check found.
import { useEffect, useState } from "preact/hooks";
import type { Quest } from "../api/forge.js";
import { Lens } from "../map/lens.js";
import { Figure } from "../map/surface.js";
import { useAnswer } from "../server/hooks.js";
import { linkTo, setParams, useAddress } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { IconButton } from "../widgets/controls.js";
import { plural } from "../widgets/format.js";
import { Page, Section } from "../widgets/layout.js";
import { Answered, Empty, Loading } from "../widgets/states.js";
import "./quests.css";

export default function QuestsPage() {
  const asked = useAnswer("quests", {});
  const quests = asked.value?.quests ?? [];
  const faulty = quests.filter(({ ok }) => !ok).length;
  // Quests are written in an editor, so coming back from there is when they have changed.
  useEffect(() => {
    addEventListener("focus", asked.reload);
    return () => removeEventListener("focus", asked.reload);
  }, []);
  const tools = (
    <>
      {quests.length > 0 && <span class="muted">{plural(quests.length, "quest")}</span>}
      {faulty > 0 && <span class="badge bad">{faulty} with findings</span>}
      <span class="spacer" />
      <IconButton icon="refresh" label="Check again" onClick={asked.reload} />
    </>
  );
  return (
    <Page title="Quests" tools={tools}>
      <Answered asked={asked}>
        {() =>
          quests.length > 0 ? (
            <Quests quests={quests} />
          ) : (
            <Empty title="This world has no quests">
              A quest is a TOML file in the world's <code>quests</code> folder.
            </Empty>
          )
        }
      </Answered>
    </Page>
  );
}

function Quests({ quests }: { quests: Quest[] }) {
  const { name } = useAddress().params;
  const quest = quests.find((one) => one.name === name) ?? quests[0];
  const details = quest.report.replace(quest.verdict, "").trim();
  const step = (by: number) => () =>
    setParams({ name: (quests[quests.indexOf(quest) + by] ?? quest).name });
  useShortcuts("Quests", [
    { keys: "j", does: "Next quest", run: step(1) },
    { keys: "k", does: "Previous quest", run: step(-1) },
  ]);
  return (
    <>
      <aside class="side">
        <div class="section">
          <div class="list">
            {quests.map(({ name, ok }) => (
              <a key={name} href={linkTo("quests", { name })} aria-current={name === quest.name}>
                <span class="name">{name}</span>
                <span class={`badge ${ok ? "good" : "bad"}`}>{ok ? "passes" : "findings"}</span>
              </a>
            ))}
          </div>
        </div>
      </aside>
      <div class="stage quest">
        <Net key={quest.name} quest={quest} />
        <Section title="Check" tools={<code class="muted">{quest.file}</code>}>
          <strong class={quest.ok ? "good" : "bad"}>{quest.verdict}</strong>
          {details && <pre>{details}</pre>}
        </Section>
      </div>
    </>
  );
}

/** As an image, in which nothing can run. */
function Net({ quest: { name, svg } }: { quest: Quest }) {
  const [lens] = useState(() => new Lens([0.03, 4]));
  const [image, setImage] = useState<HTMLImageElement | null>();
  useEffect(() => {
    const loading = new Image();
    loading.onload = () => setImage(loading);
    loading.onerror = () => setImage(null);
    loading.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    return () => URL.revokeObjectURL(loading.src);
  }, [svg]);
  if (image === null) return <Empty title="This quest cannot be drawn" />;
  if (!image) return <Loading />;
  const { naturalWidth: width, naturalHeight: height } = image;
  return (
    <Figure label="Graph" subject={name} {...{ lens, width, height }}>
      <img src={image.src} alt={`The steps and facts of ${name}`} draggable={false} />
    </Figure>
  );
}
