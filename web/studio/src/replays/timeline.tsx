// Plays, pauses, steps and seeks, and shows what is loaded and where the replay went astray.
import { useShortcuts } from "../shell/shortcuts.js";
import { IconButton, Select } from "../widgets/controls.js";
import { type Playback, SPEEDS } from "./playback.js";

const LEAP_S = 5;

export function Timeline({ playback }: { playback: Playback }) {
  const { opened, reel, tick, isPlaying, speed } = playback;
  const { first_tick, last_tick, tick_rate } = opened;
  const leap = (seconds: number) => playback.seek(playback.tick + seconds * tick_rate);
  const shift = (by: number) => playback.setSpeed(SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed);
  useShortcuts("Replay", [
    { keys: "Space", does: "Play or pause", run: () => playback.toggle() },
    { keys: ",", does: "One tick back", run: () => playback.step(-1) },
    { keys: ".", does: "One tick on", run: () => playback.step(1) },
    { keys: "ArrowLeft", does: `${LEAP_S} seconds back`, run: () => leap(-LEAP_S) },
    { keys: "ArrowRight", does: `${LEAP_S} seconds on`, run: () => leap(LEAP_S) },
    { keys: "Home", does: "To the start", run: () => playback.seek(first_tick) },
    { keys: "End", does: "To the end", run: () => playback.seek(last_tick) },
    { keys: "[", does: "Slower", run: () => shift(-1) },
    { keys: "]", does: "Faster", run: () => shift(1) },
  ]);
  const share = (ticks: number) => `${(100 * ticks) / Math.max(last_tick - first_tick, 1)}%`;
  const span = (from: number, to: number) => ({
    left: share(from - first_tick),
    width: share(Math.min(to + 1, last_tick) - from),
  });
  const time = (of: number) => clock((of - first_tick) / tick_rate);
  return (
    <div class="timeline row">
      <span class="backwards">
        <IconButton icon="step" label="One tick back" onClick={() => playback.step(-1)} />
      </span>
      <IconButton
        icon={isPlaying ? "pause" : "play"}
        label={isPlaying ? "Pause" : "Play"}
        onClick={() => playback.toggle()}
      />
      <IconButton icon="step" label="One tick on" onClick={() => playback.step(1)} />
      <div class="track">
        <div class="spans">
          {reel.loaded.map(([from, to]) => (
            <i key={from} style={span(from, to)} />
          ))}
          <i class="played" style={span(first_tick, tick - 1)} />
          {reel.diverged && <i class="diverged" style={span(reel.diverged.tick, last_tick)} />}
        </div>
        <input
          type="range"
          aria-label="Timeline"
          aria-valuetext={`${time(tick)}, tick ${tick}`}
          {...{ min: first_tick, max: last_tick, value: tick }}
          onInput={({ currentTarget }) => playback.seek(currentTarget.valueAsNumber)}
          // Space would not reach the page's shortcuts.
          onPointerUp={({ currentTarget }) => currentTarget.blur()}
        />
      </div>
      <span>
        {time(tick)} <span class="muted">/ {time(last_tick)}</span>
      </span>
      <Select
        label="Speed"
        value={speed}
        options={SPEEDS.map((it) => [it, `${it}×`] as const)}
        onChange={(it) => playback.setSpeed(it)}
      />
    </div>
  );
}

function clock(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
