// Play, pause, step and stop.

import {
  info,
  isRunning,
  pace,
  repeats,
  setPace,
  state,
  step,
  stop,
  tasks,
  ticksPerSecond,
  view,
} from "../run/player.js";
import { isPreviewing, stopPreviews } from "../run/previews.js";
import { Check } from "./fields.js";
import { count } from "./words.js";

/** The speed slider's powers of two. */
const SPEEDS = { min: 1, max: 16, step: 0.5 };

export function Transport() {
  const isPlaying = pace.value === "play" && (isRunning.value || repeats.value);
  const isBusy = isRunning.value || isPlaying || tasks.value > 0;
  const canWatch = info.value?.description.isStepped ?? false;
  const canFinish = (isRunning.value && pace.value !== "finish") || state.value.phase === "stopped";

  function showEntropy(isOn: boolean) {
    view.value = isOn ? "entropy" : "tiles";
    // A finished map has none to show.
    if (isOn && !isRunning.value) {
      setPace("play");
    }
  }
  function stopAll() {
    stopPreviews();
    if (isBusy) {
      stop();
    }
  }

  return (
    <div class="row transport">
      <button
        type="button"
        class="primary play"
        disabled={!canWatch}
        onClick={() => setPace(isPlaying ? "pause" : "play")}
      >
        <svg viewBox="0 0 10 10" aria-hidden="true">
          <path d={isPlaying ? "M1 0h3v10H1zM6 0h3v10H6z" : "M1 0l9 5l-9 5z"} />
        </svg>
        {isPlaying ? "Pause" : "Play"}
      </button>
      <button type="button" disabled={!canWatch} onClick={step}>
        Step
      </button>
      <button type="button" disabled={!canFinish} onClick={() => setPace("finish")}>
        Finish
      </button>
      <button type="button" disabled={!isBusy && !isPreviewing.value} onClick={stopAll}>
        Stop
      </button>
      <label class="speed">
        Speed
        <input
          type="range"
          {...SPEEDS}
          value={Math.log2(ticksPerSecond.value)}
          aria-valuetext={`${count(ticksPerSecond.value)} decisions a second`}
          onInput={(event) => {
            ticksPerSecond.value = Math.round(2 ** event.currentTarget.valueAsNumber);
          }}
        />
      </label>
      <Check label="Entropy" value={view.value === "entropy"} onChange={showEntropy} disabled={!canWatch} />
      <Check
        label="Repeat"
        value={repeats.value}
        disabled={!canWatch}
        onChange={(isOn) => {
          repeats.value = isOn;
        }}
      />
    </div>
  );
}
