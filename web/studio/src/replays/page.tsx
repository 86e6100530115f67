// The replays' page: the list of recordings and reports, or the one that the address names.
import { useAnswer } from "../server/hooks.js";
import { useAddress } from "../shell/address.js";
import { Page } from "../widgets/layout.js";
import { Failed, Loading } from "../widgets/states.js";
import { Library } from "./library.js";
import "./replays.css";
import { BackLink, Theatre } from "./theatre.js";

export default function ReplaysPage() {
  const { name, node = "0" } = useAddress().params;
  return name ? <Opening key={`${node} ${name}`} node={Number(node)} name={name} /> : <Library />;
}

function Opening(named: { node: number; name: string }) {
  const { value, error, reload } = useAnswer("recordings/open", {
    node: named.node,
    name: named.name,
  });
  if (value) return <Theatre opened={value} />;
  return (
    <Page title="Replays" tools={<BackLink name={named.name} />}>
      {error ? <Failed error={error} retry={reload} /> : <Loading what="Opening" />}
    </Page>
  );
}
