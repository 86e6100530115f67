// The terrain editor's page: what is edited, or why nothing can be.
import { useAnswer } from "../server/hooks.js";
import { useAddress } from "../shell/address.js";
import { useStudio } from "../shell/studio.js";
import { Page } from "../widgets/layout.js";
import { Empty } from "../widgets/states.js";
import { TargetChoice } from "./panels/targets.js";
import "./terrain.css";
import { Workbench } from "./workbench.js";

export default function TerrainPage() {
  const { world } = useStudio();
  const { template } = useAddress().params;
  const canEdit = world.is_endless && !world.is_packed;
  const templates = useAnswer("land/templates", canEdit ? {} : null);
  if (canEdit) {
    const choice = <TargetChoice template={template} templates={templates} />;
    return <Workbench key={template ?? ""} template={template} choice={choice} />;
  }
  return (
    <Page title="Terrain">
      {world.is_packed ? (
        <Empty title="A pack cannot be edited">
          Run the world from its folder to shape its land, and then pack it again.
        </Empty>
      ) : (
        <Empty title="This world's land is one fixed heightmap">
          The editor works on endless land. Add <code>endless = true</code> under{" "}
          <code>[terrain]</code> in <code>world.toml</code>, and start the world again.
        </Empty>
      )}
    </Page>
  );
}
