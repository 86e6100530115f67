// On a cluster: the files that have been edited in the store, and their export.
import { download } from "../server/calls.js";
import { useAnswer } from "../server/hooks.js";
import { Dialog } from "../widgets/dialog.js";
import { Answered, Empty } from "../widgets/states.js";

export function EditedFiles({ onClose }: { onClose(): void }) {
  const edits = useAnswer("edits", {});
  return (
    <Dialog
      title="Edited files"
      action="Export"
      isReady={Boolean(edits.value?.files.length)}
      onSubmit={() => download("edits/export", {}, "edits.tar")}
      onClose={onClose}
    >
      <p class="muted">
        A cluster keeps edits in its store. Unpack the export over the world's folder to commit
        them.
      </p>
      <Answered asked={edits}>
        {({ files }) =>
          files.length > 0 ? <pre>{files.join("\n")}</pre> : <Empty title="Nothing is edited" />
        }
      </Answered>
    </Dialog>
  );
}
