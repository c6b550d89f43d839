// What a stroke on the map does.

import { erasePins } from "../run/edits.js";
import { info } from "../run/player.js";
import { change, project } from "../state/store.js";
import { Check, Segments } from "./fields.js";
import { Palette } from "./Palette.js";
import { keepsRest, tool } from "./selection.js";
import { counted } from "./words.js";

const TOOLS = [
  ["look", "Look"],
  ["pin", "Pin"],
  ["erase", "Unpin"],
  ["redo", "Redo an area"],
] as const;

export function Tools() {
  const { pins, base } = project.value;
  const description = info.value?.description;
  const active = description?.isStepped ? tool.value : "look";
  return (
    <>
      <div class="row tools">
        <Segments
          label="Tool"
          choices={TOOLS}
          value={active}
          disabled={!description?.isStepped}
          onChange={(chosen) => {
            tool.value = chosen;
          }}
        />
        {active === "pin" && base === undefined && (
          <Check
            label="Keep the rest"
            value={keepsRest.value}
            onChange={(isOn) => {
              keepsRest.value = isOn;
            }}
          />
        )}
        {active === "redo" && <span class="quiet">Drag a box over what should change.</span>}
        {description?.isStepped === false && (
          <span class="quiet">This map is made in one step, and takes no pins.</span>
        )}
        {pins.length > 0 && (
          <button type="button" onClick={() => erasePins(pins.map(({ at }) => at))}>
            {`Clear ${counted(pins.length, "pin")}`}
          </button>
        )}
      </div>
      {active === "pin" && description && <Palette label="Tile to pin" tiles={description.tiles} />}
      {base !== undefined && (
        <p class="message warning">
          The level is kept: seeds, weights and batches change only the framed area.
          <button type="button" class="link" onClick={() => change({ base: undefined })}>
            Solve the whole map
          </button>
        </p>
      )}
    </>
  );
}
