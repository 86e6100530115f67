// A role: the items that fill it, and what asks for it. It is written only in those entries.
import { linkTo } from "../shell/address.js";
import { Toggle } from "../widgets/controls.js";
import { Section } from "../widgets/layout.js";
import { useBench } from "./bench.js";
import { type Draft, keyOf, namesIn, plainName, tableIn, withKey } from "./drafts.js";

/** Those that an item lists, and those that are asked for and are not an item's own name. */
export function rolesOf(drafts: readonly Draft[]): string[] {
  const kept = drafts.filter(({ state }) => state !== "deleted");
  const items = new Set(kept.map(keyOf));
  const asked = kept.flatMap(askedBy).filter((name) => !items.has(`item.${name}`));
  return [...new Set([...kept.flatMap(filledBy), ...asked])].filter(Boolean).sort();
}

function filledBy({ written }: Draft): string[] {
  return namesIn(written.roles).map(plainName);
}

function askedBy({ written: { needs, repair, tool, entries } }: Draft): string[] {
  const rolled = [entries].flat().flatMap((entry) => namesIn(tableIn(entry).role));
  const counted = Object.keys({ ...tableIn(needs), ...tableIn(repair) });
  return [...counted, ...namesIn(tool), ...rolled].map(plainName);
}

export function Role({ name }: { name: string }) {
  const { drafts, change } = useBench();
  const kept = drafts.filter(({ state }) => state !== "deleted");
  const askers = kept.filter((draft) => askedBy(draft).includes(name));

  function fill(item: Draft, fills: boolean) {
    const others = namesIn(item.written.roles).filter((role) => plainName(role) !== name);
    const roles = fills ? [...others, name] : others;
    const written = withKey(item.written, "roles", roles.length > 0 ? roles : undefined);
    change({ section: "item", name: item.name, written });
  }

  return (
    <>
      <Section title={`Items that fill ${name}`}>
        <div class="fillers">
          {kept
            .filter(({ section }) => section === "item")
            .map((item) => (
              <Toggle
                key={item.name}
                label={item.name}
                value={filledBy(item).includes(name)}
                onChange={(fills) => fill(item, fills)}
              />
            ))}
        </div>
      </Section>
      <Section title="Asked for by">
        {askers.length === 0 && <p class="muted">No recipe, repair or loot table.</p>}
        {askers.map((asker) => (
          <a
            key={keyOf(asker)}
            href={linkTo("items", { section: asker.section, name: asker.name })}
          >
            {keyOf(asker)}
          </a>
        ))}
      </Section>
    </>
  );
}
