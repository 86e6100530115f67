// Says why the player is not playing, and offers a way back in.
import type { CloseReason, Status } from "@throng/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { sentence } from "../text.js";
import { Entrance } from "./account/entrance.js";
import { useDesk } from "./hooks.js";
import { Reporting } from "./report.js";

const CLOSINGS: Partial<Record<CloseReason, [title: string, rejoin: string]>> = {
  banned: ["A moderator banned you", "Try again"],
  kicked: ["A moderator removed you", "Rejoin"],
  replaced: ["You are playing somewhere else", "Play here"],
};

export function Banner() {
  const desk = useDesk();
  const { status } = desk.client;
  if (desk.loginFailure !== undefined) {
    const dismiss = () => {
      desk.loginFailure = undefined;
      desk.redraw();
    };
    return (
      <Card title="You could not be logged in" detail={desk.loginFailure}>
        <button class="primary" onClick={dismiss}>
          Continue
        </button>
      </Card>
    );
  }
  switch (status.state) {
    case "playing":
      return null;
    case "connecting":
      return (
        <Card
          title="Connecting…"
          detail={`Joining the world at ${new URL(desk.client.url).host}.`}
        />
      );
    case "queued":
      return (
        <Card title="The world is full" detail={`You are number ${status.place} in the queue.`} />
      );
    case "reconnecting":
      return (
        <Card title="Reconnecting…" detail="The connection dropped. Trying to get you back in." />
      );
    case "closed":
      return <Closed {...status} />;
  }
}

function Closed({ reason, detail }: Extract<Status, { state: "closed" }>) {
  const { connection, client } = useDesk();
  const [logsIn, setLogsIn] = useState(false);
  if (reason === "login" || logsIn) {
    // A world that refused a player with no login takes no guests.
    const mayBeGuest = reason === "login" && client.login !== undefined;
    return (
      <Card title="Log in to play" detail={detail}>
        <Reporting>
          <Entrance />
        </Reporting>
        {mayBeGuest && (
          <button onClick={() => connection.become(undefined)}>Play as a guest</button>
        )}
      </Card>
    );
  }
  const [title, rejoin] = CLOSINGS[reason] ?? ["Disconnected", "Rejoin"];
  return (
    <Card title={title} detail={detail || reason}>
      <button class="primary" onClick={() => connection.rejoin()}>
        {rejoin}
      </button>
      {reason === "banned" && <button onClick={() => setLogsIn(true)}>Use another account</button>}
    </Card>
  );
}

function Card(props: { title: string; detail: string; children?: ComponentChildren }) {
  return (
    <section id="banner" class="panel column">
      <div role="status">
        <h1>{props.title}</h1>
        <p>{sentence(props.detail)}</p>
      </div>
      {props.children}
    </section>
  );
}
