// What an admin does to players: kick, mute, ban and announce.
import { useState } from "preact/hooks";
import type { Entity } from "../api/live.js";
import { call } from "../server/calls.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { useStudio } from "../shell/studio.js";
import { Choice, Field, type Options } from "../widgets/controls.js";
import { Dialog } from "../widgets/dialog.js";
import { toast } from "../widgets/toasts.js";
import { nameOf } from "./layers.js";

const DONE = { Kick: "Kicked", Mute: "Muted", Ban: "Banned" };
const FOR_EVER = -1;
const TERMS: Options<number> = [
  [600, "10 minutes"],
  [3600, "An hour"],
  [86_400, "A day"],
  [604_800, "A week"],
  [FOR_EVER, "For ever"],
  [0, "Lift it"],
];

type Deed = keyof typeof DONE;

export function Moderation({ entity, deeds }: { entity: Entity; deeds: Deed[] }) {
  const [deed, setDeed] = useState<Deed>();
  return (
    <>
      {deeds.map((name) => (
        <AdminButton key={name} label={name} onClick={() => setDeed(name)} />
      ))}
      {deed && <Sentence entity={entity} deed={deed} onClose={() => setDeed(undefined)} />}
    </>
  );
}

function Sentence({ entity, deed, onClose }: { entity: Entity; deed: Deed; onClose(): void }) {
  const [term, setTerm] = useState(3600);

  async function submit(form: FormData) {
    const who = { id: entity.id, reason: String(form.get("reason")).trim() || undefined };
    const seconds = term === FOR_EVER ? undefined : term;
    if (deed === "Kick") await call("player/kick", who);
    else await call(deed === "Mute" ? "player/mute" : "player/ban", { ...who, seconds });
    toast(`${term === 0 ? `Lifted the ${deed.toLowerCase()} on` : DONE[deed]} ${nameOf(entity)}`);
  }

  return (
    <Dialog
      title={`${deed} ${nameOf(entity)}`}
      action={term === 0 ? "Lift" : deed}
      isDangerous={term !== 0}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Reason" hint="The player can read this.">
        <input name="reason" autocomplete="off" />
      </Field>
      {deed !== "Kick" && <Choice label="For" value={term} options={TERMS} onChange={setTerm} />}
    </Dialog>
  );
}

export function Announce() {
  const { me } = useStudio();
  const [isOpen, setOpen] = useState(false);
  useShortcuts("Live map", [
    { keys: "a", does: "Announce", run: () => setOpen(me.role === "admin") },
  ]);

  async function submit(form: FormData) {
    await call("announce", { text: String(form.get("text")) });
    toast("Announced");
  }

  return (
    <>
      <AdminButton label="Announce" onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title="Announce" action="Send" onSubmit={submit} onClose={() => setOpen(false)}>
          <Field label="Message" hint="Every player sees it in their chat.">
            <input name="text" autocomplete="off" required />
          </Field>
        </Dialog>
      )}
    </>
  );
}

function AdminButton({ label, onClick }: { label: string; onClick(): void }) {
  const isAdmin = useStudio().me.role === "admin";
  return (
    <button disabled={!isAdmin} title={isAdmin ? undefined : "For admins"} onClick={onClick}>
      {label}
    </button>
  );
}
