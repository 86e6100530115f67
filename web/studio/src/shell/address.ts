// Where in the Studio the tab is, kept in its address as `#/page?name=value`.
import { Store, useStore } from "../widgets/store.js";

export type Params = Record<string, string | undefined>;
type Changes = Record<string, string | number | null | undefined>;

export interface Address {
  page: string;
  params: Params;
}

const address = new Store(read());
addEventListener("hashchange", () => address.set(read()));

export function useAddress(): Address {
  return useStore(address);
}

/** Empty parameters are left out. */
export function linkTo(page: string, params: Changes = {}): string {
  const given = Object.entries(params).filter(([, value]) => (value ?? "") !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `#/${page}${query && "?"}${query}`;
}

export function go(page: string, params?: Changes): void {
  location.hash = linkTo(page, params);
}

/** Changes some of this page's parameters, and adds nothing to the history. */
export function setParams(changes: Changes): void {
  const { page, params } = read();
  history.replaceState(null, "", linkTo(page, { ...params, ...changes }));
  address.set(read());
}

function read(): Address {
  const [, page = "", query = ""] = /^#\/([^?]*)\??(.*)/.exec(location.hash) ?? [];
  return { page, params: Object.fromEntries(new URLSearchParams(query)) };
}
