// Logging in and registering, for a guest in the world and for whoever was turned away from it.
import { Accounts } from "@throng/client";
import { useState } from "preact/hooks";
import { notify } from "../../hud/notice.js";
import { useDesk } from "../hooks.js";
import { useAttempt } from "../report.js";
import { Field, Form, Tabs, type Values } from "../widgets.js";

export function Entrance() {
  const { connection, client } = useDesk();
  const attempt = useAttempt();
  const isGuest = client.status.state === "playing";
  const names = isGuest ? ["Register", "Log in"] : ["Log in", "Register"];
  const [tab, setTab] = useState(names[0]);
  const stranger = () => new Accounts(connection.client.url);

  const logIn = ({ name, password }: Values) =>
    attempt(async () => {
      const accounts = stranger();
      await accounts.logIn(name.trim(), password);
      connection.become(accounts.login);
    });
  const register = (values: Values) =>
    attempt(async () => {
      const accounts = isGuest ? connection.accounts : stranger();
      const { name } = await accounts.register(values.name.trim(), newPassword(values));
      if (isGuest) connection.renew(accounts.login);
      else connection.become(accounts.login);
      notify(`You are registered as ${name}`);
    });

  return (
    <div class="column entrance">
      <Tabs names={names} chosen={tab} choose={setTab} />
      {tab === "Log in" ? (
        <Form key={tab} submit="Log in" onSubmit={logIn}>
          <Field label="Name" name="name" autocomplete="username" />
          <Field label="Password" name="password" type="password" autocomplete="current-password" />
          {isGuest && <p class="hint">Logging in leaves this guest, and all it has, behind.</p>}
        </Form>
      ) : (
        <Form key={tab} submit="Register" onSubmit={register}>
          <Field
            label="Name"
            name="name"
            autocomplete="username"
            maxLength={24}
            placeholder="3 to 24 letters, digits, _ and -"
          />
          <NewPassword label="Password" />
        </Form>
      )}
    </div>
  );
}

/** It is typed twice, because a player has no way to recover one. */
export function NewPassword({ label }: { label: string }) {
  const secret = { type: "password", autocomplete: "new-password" } as const;
  return (
    <>
      <Field label={label} name="password" placeholder="At least 8 characters" {...secret} />
      <Field label="Once more" name="again" {...secret} />
    </>
  );
}

export function newPassword({ password, again }: Values): string {
  if (password !== again) throw new Error("the two passwords differ");
  return password;
}
