// A link to a line of a script, and the sheet that shows it.
import { useAnswer } from "../server/hooks.js";
import { linkTo, setParams, useAddress } from "../shell/address.js";
import { Dialog } from "../widgets/dialog.js";
import { Answered } from "../widgets/states.js";
import type { Place } from "./places.js";
import "./source.css";

export function SourceLink({ file, line }: Place) {
  const { page, params } = useAddress();
  return (
    <a href={linkTo(page, { ...params, file, line })}>
      {file}:{line}
    </a>
  );
}

/** A page that has such links draws this once. */
export function SourceView() {
  const { file, line } = useAddress().params;
  return file ? <Source key={file} file={file} line={Number(line)} /> : null;
}

function Source({ file, line }: Place) {
  const source = useAnswer("source", { file });
  return (
    <Dialog title={`${file}:${line}`} isWide onClose={() => setParams({ file: null, line: null })}>
      <Answered asked={source}>
        {({ text }) => (
          <ol class="source" tabindex={0}>
            {text.split(/\r?\n/).map((code, index) => (
              <li aria-current={index + 1 === line} ref={index + 1 === line ? reveal : undefined}>
                {code}
              </li>
            ))}
          </ol>
        )}
      </Answered>
    </Dialog>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "center" });
  element?.parentElement?.focus();
}
