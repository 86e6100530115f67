// The forge page.
import { Page } from "../widgets/layout.js";

export default function ForgePage() {
  return <Page title="Forge" />;
}
