// The quests page.
import { Page } from "../widgets/layout.js";

export default function QuestsPage() {
  return <Page title="Quests" />;
}
