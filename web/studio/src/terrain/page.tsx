// The terrain page.
import { Page } from "../widgets/layout.js";

export default function TerrainPage() {
  return <Page title="Terrain" />;
}
