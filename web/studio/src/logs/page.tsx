// The logs page.
import { Page } from "../widgets/layout.js";

export default function LogsPage() {
  return <Page title="Logs" />;
}
