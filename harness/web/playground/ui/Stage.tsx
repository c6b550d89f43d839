// The map and all that acts on it directly.

import { useComputed, useSignal } from "@preact/signals";
import { explanation, info, state } from "../run/player.js";
import { Check } from "./fields.js";
import { Inspector } from "./Inspector.js";
import { MapBoard } from "./MapBoard.js";
import { Seeds } from "./Seeds.js";
import { Messages, Status } from "./Status.js";
import { Tools } from "./Tools.js";
import { Transport } from "./Transport.js";

export function Stage() {
  const showsCells = useSignal(false);
  // The picture is then of an earlier job.
  const isStale = useComputed(() => state.value.phase === "failed" && !explanation.value?.picture);
  return (
    <section class="panel stage" aria-label="Level">
      <Transport />
      <div class={isStale.value ? "easel stale" : "easel"}>
        {info.value && <MapBoard info={info.value} showsCells={showsCells.value} />}
      </div>
      <Tools />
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
      </div>
      <Messages />
      <Inspector />
      <Seeds />
    </section>
  );
}
