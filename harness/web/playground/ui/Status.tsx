// How the job is going, or why it has no map.

import { explain, explanation, info, missingFiles, pace, state, view } from "../run/player.js";
import { past, project, undo } from "../state/store.js";
import type { Done } from "../worker/stage.js";
import { counted, duration, short } from "./words.js";

function Made({ milliseconds, contradictions, metrics }: Done) {
  function toggleDeadCell() {
    if (explanation.value) {
      explanation.value = undefined;
    } else {
      explain();
    }
  }
  const { regions, finishable } = metrics;
  const notes = [`Seed ${project.value.seed} took ${duration(milliseconds)}`];
  if (info.value?.description.finishable || finishable !== undefined) {
    notes.push(finishable === 0 ? "cannot be finished" : "can be finished");
  } else if (regions !== undefined) {
    notes.push(regions === 1 ? "connected" : `${short(regions)} walkable regions`);
  }
  if (contradictions > 0) {
    notes.push(`recovered from ${counted(contradictions, "contradiction")}`);
  }
  return (
    <>
      {notes.join(" · ")}
      {contradictions > 0 && (
        <button type="button" class="link" onClick={toggleDeadCell}>
          {explanation.value ? "Back to the level" : "Explain"}
        </button>
      )}
    </>
  );
}

export function Status() {
  const current = state.value;
  const isPaused = pace.value === "pause";
  const words = {
    opening: "Reading the rules",
    search: isPaused ? "Paused in the collapse" : "Collapsing",
    refinement: isPaused ? "Paused in the refinement" : "Refining",
    stopped: "Stopped. Finish runs this seed again.",
    failed: "No map",
  };
  return (
    <div class="status" data-phase={current.phase}>
      <p role="status" aria-label="Job">
        {current.phase === "done" ? <Made {...current} /> : words[current.phase]}
      </p>
      {"progress" in current && <progress value={current.progress} aria-label={words[current.phase]} />}
      {current.phase === "search" && view.value === "entropy" && (
        <span class="legend">
          low <i /> high entropy
        </span>
      )}
    </div>
  );
}

export function Failure() {
  const failure = state.value.phase === "failed" ? state.value.message : undefined;
  const words = explanation.value?.text ?? failure;
  return (
    <>
      {words !== undefined && (
        <pre class={failure === undefined ? "message" : "message error"} role="alert">
          {words}
        </pre>
      )}
      {failure !== undefined && past.value.length > 0 && (
        <button type="button" class="link" onClick={undo}>
          Undo the last change
        </button>
      )}
      {missingFiles.value.length > 0 && (
        <p class="message">
          A page sees only the files that you give it. Drop the missing one here too, or the folder that holds them all.
        </p>
      )}
    </>
  );
}

export function Warnings() {
  return (
    <>
      {info.value?.warnings.map((warning) => (
        <pre key={warning} class="message warning">
          {warning}
        </pre>
      ))}
    </>
  );
}
