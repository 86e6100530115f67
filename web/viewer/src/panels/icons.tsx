// Line drawings on a grid of 20.

const PATHS: Record<string, string | undefined> = {
  bag: "M4 9a3 3 0 0 1 3-3h6a3 3 0 0 1 3 3v8H4zM7.5 6V5a2.5 2.5 0 0 1 5 0v1M4 11h12M10 11v2.5",
  container: "M3 8a3 3 0 0 1 3-3h8a3 3 0 0 1 3 3v8H3zM3 10h14M10 9v3.5",
  crafting: "M8 5l3-3 7 7-3 3zM10.5 7.5l-8 8 2 2 8-8",
  trade: "M3 7h13l-3.5-3.5M17 13H4l3.5 3.5",
  dialogue: "M3 4h14v9.5h-2.5V17L11 13.5H3zM6.5 7.5h7M6.5 10.3h4",
  journal: "M4 15.5v-11a2 2 0 0 1 2-2h10v11H6a2 2 0 0 0 0 4h10v-4M8 6.5h4.5M8 9.5h3",
  people:
    "M7.5 9a2.75 2.75 0 1 0-.01 0M2 17a5.5 5.5 0 0 1 11 0M13 3.7a2.7 2.7 0 0 1 0 5.2M15 12a5.5 5.5 0 0 1 3 5",
  lobby: "M5 17V3h10v14M2.5 17h15M12 9.5v1.5",
  mail: "M2.5 4.5h15v11h-15zM2.5 5.5l7.5 6 7.5-6",
  account: "M10 10a3.5 3.5 0 1 0-.01 0M3.5 17.5a6.5 5 0 0 1 13 0",
  appearance: "M7 3L2 6l2 4 2-1v8h8V9l2 1 2-4-5-3a3 2.5 0 0 1-6 0",
  moderation: "M10 2l6.5 2.5V10c0 4-3 6.5-6.5 8-3.5-1.5-6.5-4-6.5-8V4.5zM7 10l2 2 4-4.5",
  moment: "M5 18V3M5 3.5h11l-2.5 3.75L16 11H5",
  chat: "M3 4h14v9.5H9L5.5 17v-3.5H3z",
  close: "M5 5l10 10M15 5L5 15",
};
const PAGE = "M4.5 2.5h11v15h-11zM7.5 6.5h5M7.5 10h5M7.5 13.5h3";

export function Icon({ name, path }: { name: string; path?: string }) {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={path ?? PATHS[name] ?? PAGE} />
    </svg>
  );
}
