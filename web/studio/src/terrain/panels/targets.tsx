// Chooses what is edited: the live world, a template, or a new template.
import { useState } from "preact/hooks";
import { type Answer, call } from "../../server/calls.js";
import type { Asked } from "../../server/hooks.js";
import { setParams } from "../../shell/address.js";
import { Choice, IconButton, Select } from "../../widgets/controls.js";
import { Dialog } from "../../widgets/dialog.js";
import { Answered, Notice } from "../../widgets/states.js";

type Templates = Asked<Answer<"land/templates">>;

const UNUSED = "Templates make no land until land/land.toml has a [templates] table.";

export function TargetChoice(props: { template: string | undefined; templates: Templates }) {
  const { template = "", templates } = props;
  const [isAdding, setAdding] = useState(false);
  const names = new Set(["", ...(templates.value?.templates ?? []).map((it) => it.name), template]);
  const options = [...names].map(
    (name) => [name, name ? `Template: ${name}` : "Live world"] as const,
  );
  return (
    <div class="row">
      <Select
        label="What to edit"
        value={template}
        options={options}
        onChange={(name) => setParams({ template: name })}
      />
      <IconButton icon="plus" label="New template" onClick={() => setAdding(true)} />
      {template && templates.value?.is_used === false && (
        <span class="badge warn" title={UNUSED}>
          Not in use
        </span>
      )}
      {isAdding && <NewTemplate templates={templates} onClose={() => setAdding(false)} />}
    </div>
  );
}

function NewTemplate({ templates, onClose }: { templates: Templates; onClose(): void }) {
  const [chosen, choose] = useState<string>();
  const shape = chosen ?? templates.value?.shapes[0] ?? "";
  const add = async () => {
    const { name } = await call("land/templates/add", { shape });
    templates.reload();
    setParams({ template: name });
  };
  return (
    <Dialog
      title="New template"
      action="Add"
      isReady={shape !== ""}
      onSubmit={add}
      onClose={onClose}
    >
      <p class="muted">
        Endless land can be laid from a few tiles, turned and lifted. A template's edges are those
        of its shape, so that it fits any neighbour.
      </p>
      <Answered asked={templates}>
        {({ shapes, is_used }) => (
          <>
            <Choice
              label="Shape"
              value={shape}
              options={shapes.map((it) => [it, it.replace("_", " ")] as const)}
              onChange={(it: string) => choose(it)}
            />
            {!is_used && <Notice tone="warn">{UNUSED}</Notice>}
          </>
        )}
      </Answered>
    </Dialog>
  );
}
