// What every page reaches for: who is signed in, and the world.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Me, World } from "../api/live.js";

export interface Studio {
  me: Me;
  /** Asked for every few seconds. It is the same object until something in it changes. */
  world: World;
  reloadWorld(): void;
}

export const StudioContext = createContext<Studio | undefined>(undefined);

export function useStudio(): Studio {
  const studio = useContext(StudioContext);
  if (!studio) throw new Error("a page was drawn outside the Studio");
  return studio;
}
