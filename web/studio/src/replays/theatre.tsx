// One recording being watched: the view, the timeline, and what is known of it.
import { useState } from "preact/hooks";
import type { Opened } from "../api/replay.js";
import { asRefusal } from "../server/calls.js";
import { linkTo } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { nameOf } from "../spectator/cast.js";
import { useRedraw, Viewport } from "../spectator/viewport.js";
import { Segments, Select } from "../widgets/controls.js";
import { Page } from "../widgets/layout.js";
import { Failed, Loading } from "../widgets/states.js";
import { Details, Profile } from "./details.js";
import { DownloadButton } from "./library.js";
import { Playback } from "./playback.js";
import { Timeline } from "./timeline.js";

const CAMERAS = [
  ["free", "Free"],
  ["follow", "Follow"],
  ["eyes", "Player's view"],
] as const;

export function Theatre({ opened }: { opened: Opened }) {
  const redraw = useRedraw();
  const [playback] = useState(() => new Playback(opened, redraw));
  const { spectator, reel, isWaiting } = playback;
  const tools = (
    <>
      <BackLink name={opened.name} />
      <DownloadButton of={opened} />
      <span class="spacer" />
      <CameraChoice playback={playback} />
    </>
  );
  const retry = () => {
    reel.failure = undefined;
    redraw();
  };
  return (
    <Page title="Replays" tools={tools}>
      <div class={isWaiting ? "stage replay waiting" : "stage replay"}>
        <Viewport spectator={spectator} label="The replay">
          {isWaiting && (
            <div class="floating middle film">
              {reel.failure ? (
                <Failed error={asRefusal(reel.failure)} retry={retry} />
              ) : (
                <Loading what="Running the recording again" />
              )}
            </div>
          )}
        </Viewport>
        <Timeline playback={playback} />
        <Profile playback={playback} />
      </div>
      <Details playback={playback} />
    </Page>
  );
}

export function BackLink({ name }: { name: string }) {
  return (
    <span class="trail">
      <a href={linkTo("replays")}>All</a> <span class="muted">/</span> {name}
    </span>
  );
}

function CameraChoice({ playback }: { playback: Playback }) {
  const { player, watching, spectator } = playback;
  const players = spectator.cast.players
    .map((member) => [String(member.entity.id), nameOf(member)] as const)
    .sort((a, b) => a[1].localeCompare(b[1]));
  const at = players.findIndex(([id]) => id === String(player));
  const choose = (id: string) =>
    playback.watch(BigInt(id), watching === "free" ? "follow" : watching);
  const next = (by: number) =>
    players.length > 0 && choose(players.at((at + by) % players.length)![0]);
  useShortcuts("Replay", [
    ...CAMERAS.map(([camera, title], index) => ({
      keys: String(index + 1),
      does: `Camera: ${title.toLowerCase()}`,
      run: () => playback.watch(player, camera),
    })),
    { keys: "n", does: "Next player", run: () => next(1) },
    { keys: "Shift+n", does: "Previous player", run: () => next(-1) },
  ]);
  if (player === undefined) return <span class="muted">No players at this moment</span>;
  const absent = [String(player), "Not here now"] as const;
  return (
    <div class="row">
      <Select
        label="Player"
        value={String(player)}
        options={at < 0 ? [absent, ...players] : players}
        onChange={choose}
      />
      <Segments
        label="Camera"
        value={watching}
        options={CAMERAS}
        onChange={(camera) => playback.watch(player, camera)}
      />
    </div>
  );
}
