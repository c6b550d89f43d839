// What the cell under the pointer is, or may still be.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { Cell, Position } from "../../package/index.js";
import { ask, explanation, info, state } from "../run/player.js";
import { positionOf, siteIn } from "../state/geometry.js";
import { Swatch } from "./Swatch.js";
import { cursor } from "./selection.js";
import { counted, percent, place } from "./words.js";

const MAX_SHOWN = 8;

export function Inspector() {
  const seen = useSignal<{ position: Position; cell: Cell } | undefined>(undefined);
  useSignalEffect(() => {
    const current = state.value;
    const site = info.value && cursor.value !== undefined ? siteIn(info.value.layout, cursor.value) : undefined;
    if (info.value === undefined || site === undefined || explanation.value?.picture) {
      seen.value = undefined;
      return;
    }
    const position = positionOf(info.value.description.size, site);
    const tile = current.phase === "done" ? current.tiles[site] : undefined;
    if (current.phase !== "search" && current.phase !== "refinement") {
      seen.value = tile === undefined ? undefined : { position, cell: { entropy: 0, options: [{ tile, chance: 1 }] } };
      return;
    }
    const asked = cursor.value;
    ask((api) => api.cell(position)).then(
      (cell) => {
        if (cursor.peek() === asked && "ticks" in state.peek()) {
          seen.value = cell && { position, cell };
        }
      },
      // The job has ended or been replaced, which runs this again.
      () => {},
    );
  });

  const description = info.value?.description;
  if (seen.value === undefined || description === undefined) {
    return <div class="inspector quiet">Point at a cell to see the tiles that it may still be.</div>;
  }
  const { position, cell } = seen.value;
  const { options, entropy } = cell;
  const markers = state.value.phase === "done" ? state.value.markers : [];
  return (
    <div class="inspector" role="status" aria-label="Cell">
      <b>{place(position, description.size)}</b>
      {options.length !== 1 && <span>{`${counted(options.length, "tile")} left, ${entropy.toFixed(2)} bits`}</span>}
      {options.slice(0, MAX_SHOWN).map(({ tile, chance }) => (
        <span key={tile} class="option">
          <Swatch tile={tile} />
          {description.tiles[tile]?.name}
          {options.length > 1 && <small>({percent(chance)})</small>}
        </span>
      ))}
      {options.length > MAX_SHOWN && <span>{`and ${options.length - MAX_SHOWN} more`}</span>}
      {markers.map(({ name, position: at }) => String(at) === String(position) && <em key={name}>{name}</em>)}
    </div>
  );
}
