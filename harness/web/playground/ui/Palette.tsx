// The source's tiles, of which one is chosen.

import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import type { Tile } from "../../package/index.js";
import { Swatch } from "./Swatch.js";
import { chosenName, chosenTile } from "./selection.js";

const MAX_SWATCHES = 300;

export function Palette({ label, tiles }: { label: string; tiles: Tile[] }) {
  const search = useSignal("");
  const group = useId();
  const hasMany = tiles.length > MAX_SWATCHES;
  const wanted = hasMany ? search.value.toLowerCase() : "";
  const found = [...tiles.entries()].filter(([, { name }]) => name.toLowerCase().includes(wanted));
  return (
    <>
      {hasMany && (
        <label class="field">
          <span>{`Find a tile by name; the first ${MAX_SWATCHES} are shown`}</span>
          <input
            type="search"
            value={search.value}
            onInput={(event) => {
              search.value = event.currentTarget.value;
            }}
          />
        </label>
      )}
      <fieldset class="palette" aria-label={label}>
        {found.slice(0, MAX_SWATCHES).map(([tile, { name }]) => (
          <label key={name} title={name}>
            <input
              type="radio"
              name={group}
              aria-label={name}
              checked={tile === chosenTile.value}
              onChange={() => {
                chosenName.value = name;
              }}
            />
            <Swatch tile={tile} />
          </label>
        ))}
      </fieldset>
    </>
  );
}
