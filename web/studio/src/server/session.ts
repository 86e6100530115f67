// The secret that this tab is signed in with.
import { Store } from "../widgets/store.js";

const STORAGE_KEY = "throng.studio.secret";

export interface Session {
  /** The sign-in link's key, or an account's login. */
  secret: string | null;
  /** Why there is none, if there was one. */
  notice?: string;
}

export const session = new Store<Session>({ secret: recall() });

export function signIn(secret: string): void {
  remember(secret);
  session.set({ secret });
}

export function signOut(notice?: string): void {
  remember(null);
  session.set({ secret: null, notice });
}

/** Leaves no key in the address bar or in the tab's history. */
export function takeKeyFromAddress(): void {
  const key = /^#key=([^&]+)/.exec(location.hash)?.[1];
  if (!key) return;
  history.replaceState(null, "", location.pathname + location.search);
  signIn(key);
}

function recall(): string | null {
  try {
    return sessionStorage.getItem(STORAGE_KEY);
  } catch {
    return null;
  }
}

function remember(secret: string | null): void {
  try {
    if (secret === null) sessionStorage.removeItem(STORAGE_KEY);
    else sessionStorage.setItem(STORAGE_KEY, secret);
  } catch {
    // Where storage is forbidden, a sign-in lasts until the page is loaded again.
  }
}
