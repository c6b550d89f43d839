// The tiles: which one is pinned, how much each weighs, and which can be walked on.

import { useComputed } from "@preact/signals";
import type { Tile } from "../../package/index.js";
import { setControls, setWeight } from "../run/edits.js";
import { info } from "../run/player.js";
import { project } from "../state/store.js";
import { Check, Panel, useDraft } from "./fields.js";
import { Palette } from "./Palette.js";
import { Swatch } from "./Swatch.js";
import { chosenTile } from "./selection.js";

const FACTORS = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 10, 30, 100];
/** This many of the heaviest families always have a slider. */
const MIN_SLIDERS = 6;

function Weight({ family, tile, factor }: { family: string; tile: number; factor: number }) {
  const draft = useDraft(String(FACTORS.findLastIndex((step) => step <= factor)));
  const shown = FACTORS[Number(draft.value)] ?? factor;
  return (
    <label class="weight">
      <Swatch tile={tile} />
      <span title={family}>{family}</span>
      <input
        type="range"
        min={0}
        max={FACTORS.length - 1}
        value={draft.value}
        aria-label={`Weight of ${family}`}
        aria-valuetext={`${shown} times`}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
        }}
        onChange={(event) => setWeight(family, FACTORS[event.currentTarget.valueAsNumber] ?? 1)}
      />
      <small>×{shown}</small>
    </label>
  );
}

function Weights({ tiles }: { tiles: Tile[] }) {
  const weights = useComputed(() => project.value.weights).value;
  // The order must not follow the weights, or a slider would move from under the pointer.
  const heaviest = useComputed(() => heaviestFamilies(info.value?.description.tiles ?? [])).value;
  const chosen = tiles[chosenTile.value]?.family ?? "";
  const families = new Set([...heaviest, ...weights.map(({ tile }) => tile), chosen]);
  const rows = [...families].map((family) => ({ family, tile: tiles.findIndex((tile) => tile.family === family) }));
  return (
    <div class="weights">
      {rows
        .filter(({ tile }) => tile >= 0)
        .sort((a, b) => a.tile - b.tile)
        .map((row) => (
          <Weight key={row.family} {...row} factor={weights.find(({ tile }) => tile === row.family)?.factor ?? 1} />
        ))}
    </div>
  );
}

let remembered = { names: "", families: [] as string[] };

function heaviestFamilies(tiles: Tile[]): string[] {
  const names = JSON.stringify(tiles.map(({ name }) => name));
  if (remembered.names !== names) {
    const sums = new Map<string, number>();
    for (const { family, weight } of tiles) {
      sums.set(family, (sums.get(family) ?? 0) + weight);
    }
    const sorted = [...sums].sort(([, a], [, b]) => b - a);
    remembered = { names, families: sorted.slice(0, MIN_SLIDERS).map(([family]) => family) };
  }
  return remembered.families;
}

function Walkable({ tiles, chosen }: { tiles: Tile[]; chosen: Tile }) {
  const listed = useComputed(() => project.value.controls.walkable).value;
  const names = listed ?? tiles.filter(({ walkable }) => walkable).map(({ name }) => name);
  const others = names.filter((name) => name !== chosen.name);
  return (
    <Check
      label="Walkable"
      disabled={info.value?.typedKeys.includes("walkable")}
      value={others.length < names.length}
      onChange={(isOn) => setControls({ walkable: isOn ? [...others, chosen.name] : others })}
    />
  );
}

export function TilesPanel() {
  const isDrawn = useComputed(() => project.value.source.kind === "drawing").value;
  const description = info.value?.description;
  const chosen = description?.tiles[chosenTile.value];
  if (description === undefined || chosen === undefined) {
    return null;
  }
  const { tiles } = description;
  return (
    <Panel title={description.isStepped ? "Tiles and weights" : "Tiles"} name="tiles">
      {description.isStepped && <p class="quiet">Choose a tile to give it a slider.</p>}
      <Palette label="Tile" tiles={tiles} />
      <div class="row">
        <b>{chosen.name}</b>
        {!isDrawn && description.size.length > 1 && <Walkable tiles={tiles} chosen={chosen} />}
      </div>
      {description.isStepped && <Weights tiles={tiles} />}
    </Panel>
  );
}
