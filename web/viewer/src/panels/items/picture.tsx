// An item's icon, or without one a token in its colour with its initials.
import { useState } from "preact/hooks";
import { colourFromName } from "../../scene/crowd/outfit.js";
import { useDesk } from "../hooks.js";
import { labelOf } from "./stacks.js";

export function Picture({ item }: { item: string }) {
  const { world, url } = useDesk().client;
  const [broken, setBroken] = useState<string>();
  const { icon, colour = colourFromName(item) } = world?.catalogue?.items.get(item) ?? {};
  const address = icon && `${url}/client/${icon.split("/").map(encodeURIComponent).join("/")}`;
  if (address && address !== broken) {
    return (
      <img
        class="picture"
        src={address}
        alt=""
        draggable={false}
        onError={() => setBroken(address)}
      />
    );
  }
  const [first, second] = labelOf(world?.catalogue, item)
    .split(" ")
    .map((word) => [...word]);
  return (
    <span
      class={isPale(colour) ? "picture token pale" : "picture token"}
      style={{ backgroundColor: colour }}
      aria-hidden="true"
    >
      {first[0]}
      {second?.[0] ?? first[1]}
    </span>
  );
}

function isPale(colour: string): boolean {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.6 * green + 0.1 * blue > 160;
}
