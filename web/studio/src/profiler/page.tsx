// The profiler page.
import { Page } from "../widgets/layout.js";

export default function ProfilerPage() {
  return <Page title="Profiler" />;
}
