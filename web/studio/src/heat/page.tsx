// The heat page.
import { Page } from "../widgets/layout.js";

export default function HeatPage() {
  return <Page title="Heat" />;
}
