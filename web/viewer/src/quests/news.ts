// Puts into words what has changed in the journal.
import type { Journal, Quest } from "@throng/client";

const MAX_LINES = 3;
const STAGES = { active: "New quest", won: "Quest complete", lost: "Quest failed" };

export function newsOf(before: Journal, now: Journal): string[] {
  if (before === now) return [];
  const known = new Map(before.quests.map((quest) => [quest.name, quest]));
  return now.quests
    .flatMap((quest) => changeOf(known.get(quest.name), quest) ?? [])
    .slice(0, MAX_LINES);
}

function changeOf(before: Quest | undefined, now: Quest): string | undefined {
  if (before?.stage !== now.stage) return `${STAGES[now.stage]}: ${now.title}`;
  const doneBefore = new Map(before.objectives.map(({ step, done }) => [step, done]));
  const opened = now.objectives.find(({ step }) => !doneBefore.has(step));
  if (opened) return `New objective: ${opened.text}`;
  const counted = now.objectives.find(({ step, done }) => done > (doneBefore.get(step) ?? 0));
  if (counted) return `${counted.text}: ${counted.done} / ${counted.count}`;
  // An objective also goes when another is chosen in its place, so it is not called done.
  const hasMovedOn = now.objectives.length < before.objectives.length;
  const logged = now.log.find((line) => !before.log.includes(line));
  return logged ?? (hasMovedOn ? `Quest updated: ${now.title}` : undefined);
}
