// Line icons on a grid of 16, in the colour of their text.

const PATHS = {
  map: "M1.5 3.5 6 2l4 2 4.5-1.5v10L10 14l-4-2-4.5 1.5zM6 2v10M10 4v10",
  logs: "M2 3.5h12M2 6.5h8M2 9.5h12M2 12.5h6",
  terrain: "M1 13.5 6 3.5l3 6 2-3 4 7z",
  items: "M8 1.5 14 4.5v7L8 14.5l-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7",
  quests: "M3.5 14.5v-13M3.5 2.5h10l-2.5 3 2.5 3h-10",
  heat: "M8 1.5c.5 3 4.5 4.5 4.5 8.5a4.5 4.5 0 0 1-9 0c0-1.5.7-2.7 1.7-3.5.2 1.2.8 1.8 1.3 2C6.2 6 6.5 3.5 8 1.5z",
  profiler: "M1 9h3l2-6.5 3.5 11L11.5 9H15",
  replays: "M2.5 5.5A6 6 0 1 1 2 8.5M2 2v3.5h3.5M7 6v4l3.3-2z",
  keyboard: "M1.5 4h13v8h-13zM4 6.7h.1M6.7 6.7h.1M9.3 6.7h.1M12 6.7h.1M5 9.5h6",
  leave: "M6.5 2.5h-4v11h4M6.5 8H14M11 5l3 3-3 3",
  download: "M8 2v8.5M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
  upload: "M8 10.5V2M4.5 5.5 8 2l3.5 3.5M2.5 13.5h11",
  close: "m3.5 3.5 9 9M12.5 3.5l-9 9",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  step: "M3 3v10l7-5zM13 3v10",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6",
  redo: "m10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h4",
  refresh: "M13.5 5.5A6 6 0 1 0 14 8.5M14 2v3.5h-3.5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
