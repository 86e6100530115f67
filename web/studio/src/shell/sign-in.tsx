// The page for whoever is not signed in.
import { useState } from "preact/hooks";
import logo from "../../../viewer/src/icon.svg";
import { asRefusal, logIn } from "../server/calls.js";
import { signIn } from "../server/session.js";
import { Field, focusOnShow } from "../widgets/controls.js";
import { Notice } from "../widgets/states.js";

export function SignIn({ notice }: { notice?: string }) {
  const [cause, setCause] = useState<string>();
  const [isBusy, setBusy] = useState(false);

  async function submit(form: FormData) {
    setBusy(true);
    try {
      signIn(await logIn(String(form.get("name")).trim(), String(form.get("password"))));
    } catch (error) {
      setCause(asRefusal(error).message);
      setBusy(false);
    }
  }

  return (
    <form
      class="sign-in"
      onSubmit={(event) => {
        event.preventDefault();
        void submit(new FormData(event.currentTarget));
      }}
    >
      <h1>
        <img src={logo} alt="" /> Throng Studio
      </h1>
      {(cause ?? notice) && <Notice tone="bad">{cause ?? notice}</Notice>}
      <Field label="Name">
        <input name="name" autocomplete="username" required ref={focusOnShow} />
      </Field>
      <Field label="Password">
        <input name="password" type="password" autocomplete="current-password" required />
      </Field>
      <button class="primary" disabled={isBusy}>
        Sign in
      </button>
      <p class="muted">
        Use a builder's or an admin's account, or open the link that <code>throng run</code> printed
        when it started.
      </p>
    </form>
  );
}
