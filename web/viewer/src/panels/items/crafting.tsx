// The world's recipes, and the jobs that are under way.
import type { CraftingJob } from "@throng/client";
import { useState } from "preact/hooks";
import { duration } from "../../text.js";
import { useDesk, useRedrawEvery } from "../hooks.js";
import { useAct } from "../report.js";
import { BareField, Empty, Meter, Section } from "../widgets.js";
import { hasParts, stationsNear } from "./needs.js";
import { Picture } from "./picture.js";
import { RecipeCard } from "./recipe.js";
import { labelOf } from "./stacks.js";

const REFRESH_MS = 250;
/** A longer list has a field to search it. */
const SHORT_LIST = 12;

export function Crafting() {
  const { client } = useDesk();
  const [chosenName, choose] = useState<string>();
  const [search, setSearch] = useState("");
  useRedrawEvery(REFRESH_MS);
  const [bag, catalogue] = [client.views.bag, client.world?.catalogue];
  if (!bag || !catalogue) return null;
  const stations = stationsNear(client);
  const listed = [...catalogue.recipes]
    .map(([name, recipe]) => ({
      name,
      recipe,
      label: labelOf(catalogue, recipe.makes),
      isReady:
        hasParts(catalogue, bag, recipe) && (!recipe.station || stations.has(recipe.station)),
    }))
    .filter(({ label }) => label.toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => Number(b.isReady) - Number(a.isReady) || a.label.localeCompare(b.label));
  const chosen = listed.find(({ name }) => name === chosenName) ?? listed.at(0);
  // The first choice must not move on when crafting reorders the list.
  if (chosen && chosenName === undefined) choose(chosen.name);
  return (
    <>
      <div class="workbench">
        <div class="column">
          {catalogue.recipes.size > SHORT_LIST && (
            <BareField
              label="Search"
              required={false}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
          )}
          <div class="recipes" role="group" aria-label="Recipes">
            {listed.map(({ name, recipe, label, isReady }) => (
              <button
                key={name}
                class={isReady ? "row ready" : "row"}
                aria-pressed={name === chosen?.name}
                onClick={() => choose(name)}
              >
                <Picture item={recipe.makes} />
                <span class="name">{label}</span>
              </button>
            ))}
          </div>
        </div>
        {chosen ? (
          <RecipeCard key={chosen.name} {...{ ...chosen, bag, catalogue, stations }} />
        ) : (
          <Empty>No recipe has that name.</Empty>
        )}
      </div>
      {bag.jobs.length > 0 && (
        <Section title="Under way">
          {bag.jobs.map((job) => (
            <Progress key={job.id} {...job} />
          ))}
        </Section>
      )}
    </>
  );
}

function Progress({ id, recipe, seconds, remaining_s }: CraftingJob) {
  const [{ client, bagAtMs }, act] = [useDesk(), useAct()];
  const catalogue = client.world?.catalogue;
  const item = catalogue?.recipes.get(recipe)?.makes ?? recipe;
  const leftS = Math.max(remaining_s - (performance.now() - bagAtMs) / 1000, 0);
  return (
    <div class="row job">
      <Picture item={item} />
      <div class="grow">
        <p class="row">
          <span class="name">{labelOf(catalogue, item)}</span>
          <span class="hint end">
            {remaining_s > 0 ? duration(leftS) : "Waits for room in your bag"}
          </span>
        </p>
        <Meter label="Progress" share={seconds > 0 ? 1 - leftS / seconds : 1} />
      </div>
      <button onClick={() => act("craft.cancel", { job: id })}>Cancel</button>
    </div>
  );
}
