// The whole app: the sign-in page, or the navigation beside the page that the address names.
import type { ComponentType } from "preact";
import { useEffect, useErrorBoundary, useMemo, useState } from "preact/hooks";
import { asRefusal } from "../server/calls.js";
import { useAnswer } from "../server/hooks.js";
import { session, signOut } from "../server/session.js";
import { Failed, Loading } from "../widgets/states.js";
import { useStore } from "../widgets/store.js";
import { Toasts } from "../widgets/toasts.js";
import { useAddress } from "./address.js";
import { Navigation } from "./navigation.js";
import { type PageEntry, PAGES } from "./pages.js";
import { SignIn } from "./sign-in.js";
import { StudioContext } from "./studio.js";

const WORLD_EVERY_MS = 4000;

export function App() {
  const { secret, notice } = useStore(session);
  return (
    <>
      {secret ? <SignedIn key={secret} /> : <SignIn notice={notice} />}
      <Toasts />
    </>
  );
}

function SignedIn() {
  const me = useAnswer("me", {});
  const asked = useAnswer("world", me.value ? {} : null, WORLD_EVERY_MS);
  const printed = useMemo(() => JSON.stringify(asked.value), [asked.value]);
  const studio = useMemo(
    () =>
      me.value && asked.value && { me: me.value, world: asked.value, reloadWorld: asked.reload },
    [me.value, printed],
  );
  const { page } = useAddress();
  const entry = PAGES.find(({ name }) => name === page) ?? PAGES[0];
  const error = me.error ?? asked.error;

  useEffect(() => {
    if (error?.status !== 403) return;
    signOut(`${error.message} The Studio is for builders and admins.`);
  }, [error]);
  useEffect(() => {
    if (studio) document.title = `${entry.title} · ${studio.world.name} · Throng Studio`;
  }, [entry, studio]);

  if (!studio) {
    return error ? (
      <Failed error={error} retry={me.error ? me.reload : asked.reload} />
    ) : (
      <Loading />
    );
  }
  return (
    <StudioContext.Provider value={studio}>
      <Navigation current={entry} isConnected={!error} />
      <main>
        <LazyPage key={entry.name} entry={entry} />
      </main>
    </StudioContext.Provider>
  );
}

function LazyPage({ entry }: { entry: PageEntry }) {
  const [loaded, setLoaded] = useState<{ default: ComponentType } | Error>();
  const [fault, recover] = useErrorBoundary((error) => console.error(error));
  useEffect(() => {
    const lost = new Error("This page could not be loaded. The server may have been updated.");
    entry.load().then(setLoaded, () => setLoaded(lost));
  }, []);
  if (fault) return <Failed error={asRefusal(fault)} retry={recover} />;
  if (loaded instanceof Error) return <Failed error={loaded} retry={() => location.reload()} />;
  return loaded ? <loaded.default /> : <Loading />;
}
