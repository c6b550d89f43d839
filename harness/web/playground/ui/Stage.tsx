// The map and all that acts on it directly.

import { useComputed, useSignal } from "@preact/signals";
import { explanation, info, state } from "../run/player.js";
import { Check } from "./fields.js";
import { Inspector } from "./Inspector.js";
import { MapBoard } from "./MapBoard.js";
import { NextSeed, Seeds } from "./Seeds.js";
import { StarButton } from "./Shelf.js";
import { Failure, Status, Warnings } from "./Status.js";
import { Tools } from "./Tools.js";
import { Transport } from "./Transport.js";

const MAX_ZOOM = 8;

export function Stage() {
  const showsCells = useSignal(false);
  const zoom = useSignal(1);
  // The picture is then of an earlier job.
  const isStale = useComputed(() => state.value.phase === "failed" && !explanation.value?.picture);
  return (
    <section class="panel stage" aria-label="Level">
      <Transport />
      <div
        class={isStale.value ? "easel stale" : "easel"}
        data-zoom={zoom.value}
        style={{ "--zoom": String(zoom.value) }}
      >
        {info.value && <MapBoard info={info.value} showsCells={showsCells.value} />}
      </div>
      <div class="row">
        <Status />
        {info.value?.description.isUpright === false && (
          <Check
            label="Show the cells"
            value={showsCells.value}
            onChange={(isOn) => {
              showsCells.value = isOn;
            }}
          />
        )}
        <NextSeed />
        <button
          type="button"
          onClick={() => {
            zoom.value = zoom.value === MAX_ZOOM ? 1 : 2 * zoom.value;
          }}
        >
          {`Zoom ×${zoom.value}`}
        </button>
        <StarButton />
      </div>
      <Failure />
      {info.value && <Inspector />}
      <Tools />
      <Warnings />
      <Seeds />
    </section>
  );
}
