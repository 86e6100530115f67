// The bar beside every page: the world's name, the pages, and who is signed in.
import { useState } from "preact/hooks";
import logo from "../../../viewer/src/icon.svg";
import { logOut } from "../server/calls.js";
import { session, signOut } from "../server/session.js";
import { Icon } from "../widgets/icons.js";
import { go, linkTo } from "./address.js";
import { EditedFiles } from "./edited.js";
import { Help } from "./help.js";
import { type PageEntry, PAGES } from "./pages.js";
import { useShortcuts } from "./shortcuts.js";
import { useStudio } from "./studio.js";

export function Navigation({ current, isConnected }: { current: PageEntry; isConnected: boolean }) {
  const { me, world } = useStudio();
  const [sheet, setSheet] = useState<"help" | "edited">();
  const close = () => setSheet(undefined);
  useShortcuts("Everywhere", [
    ...PAGES.map(({ name, title, key }) => ({
      keys: `g ${key}`,
      does: title,
      run: () => go(name),
    })),
    { keys: "?", does: "These shortcuts", run: () => setSheet("help") },
  ]);

  function leave() {
    // An account's name has no spaces, and the link has no login to revoke.
    if (!me.name.includes(" ")) void logOut(session.value.secret ?? "");
    signOut();
  }

  return (
    <nav aria-label="Pages">
      <header>
        <img src={logo} alt="" />
        <div>
          <strong>{world.name}</strong>
          <small class={isConnected ? "good" : "bad"} role="status">
            ● {isConnected ? "Live" : "Reconnecting…"}
          </small>
        </div>
      </header>
      {PAGES.map((page) => (
        <a
          key={page.name}
          href={linkTo(page.name)}
          title={`${page.title} (G, then ${page.key.toUpperCase()})`}
          aria-current={page === current ? "page" : undefined}
        >
          <Icon name={page.name} /> <span>{page.title}</span>
        </a>
      ))}
      <footer>
        {world.is_cluster && (
          <button title="Edited files" onClick={() => setSheet("edited")}>
            <Icon name="download" /> <span>Edited files</span>
          </button>
        )}
        <button title="Shortcuts (?)" onClick={() => setSheet("help")}>
          <Icon name="keyboard" /> <span>Shortcuts</span>
        </button>
        <button title="Sign out" onClick={leave}>
          <Icon name="leave" /> <span>Sign out</span>
        </button>
        <small class="muted">
          {me.name} · {me.role}
        </small>
      </footer>
      {sheet === "help" && <Help onClose={close} />}
      {sheet === "edited" && <EditedFiles onClose={close} />}
    </nav>
  );
}
