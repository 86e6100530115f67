// The live page.
import { Page } from "../widgets/layout.js";

export default function LivePage() {
  return <Page title="Live" />;
}
