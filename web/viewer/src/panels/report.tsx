// Runs what a panel asks of the server, and says beneath the panel how that went.
import type { Fields } from "@throng/client";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { messageOf, sentence } from "../text.js";
import { useDesk } from "./hooks.js";

/** Work may give a sentence that says what it did. Resolves with whether it succeeded. */
type Attempt = (work: () => Promise<string | void>) => Promise<boolean>;

const AttemptContext = createContext<Attempt>(async () => false);

export interface Report {
  text: string;
  failed: boolean;
}

/** What is `said` takes the place of what attempts report. */
export function Reporting({ said, children }: { said?: Report; children: ComponentChildren }) {
  const [attempted, setReport] = useState<Report>({ text: "", failed: false });
  const report = said ?? attempted;
  const attempt: Attempt = async (work) => {
    try {
      setReport({ text: (await work()) ?? "", failed: false });
      return true;
    } catch (error) {
      setReport({ text: sentence(messageOf(error)), failed: true });
      return false;
    }
  };
  return (
    <AttemptContext.Provider value={attempt}>
      {children}
      <p class={report.failed ? "report failed" : "report"} aria-live="polite">
        {report.text}
      </p>
    </AttemptContext.Provider>
  );
}

export function useAttempt(): Attempt {
  return useContext(AttemptContext);
}

/** Gives a function that sends an action, and reports its refusal or else `done`. */
export function useAct() {
  const [desk, attempt] = [useDesk(), useAttempt()];
  return (action: string, fields: Fields = {}, done?: string) =>
    attempt(async () => {
      const outcome = await desk.client.act(action, fields);
      if (!outcome.ok) throw new Error(outcome.detail || outcome.reason);
      return done;
    });
}
