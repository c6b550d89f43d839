// How the job is going, or why it has no map.

import { missingFiles } from "../run/dropping.js";
import { explain, explanation, info, pace, state, view } from "../run/player.js";
import { project } from "../state/store.js";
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
  if (finishable !== undefined) {
    notes.push(finishable ? "can be finished" : "cannot be finished");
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

export function Messages() {
  const failure = state.value.phase === "failed" ? state.value.message : undefined;
  const words = explanation.value?.text ?? failure;
  return (
    <>
      {words !== undefined && (
        <pre class={failure === undefined ? "message" : "message error"} role="alert">
          {words}
        </pre>
      )}
      {info.value?.warnings.map((warning) => (
        <pre key={warning} class="message warning">
          {warning}
        </pre>
      ))}
      {missingFiles.value !== "" && (
        <p class="message">A page sees only the files that you give it. Drop the missing one here too.</p>
      )}
    </>
  );
}
