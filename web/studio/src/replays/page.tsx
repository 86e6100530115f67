// The replays page.
import { Page } from "../widgets/layout.js";

export default function ReplaysPage() {
  return <Page title="Replays" />;
}
