// The map, with its pins, the area that is solved again, and the dead cell.

import { useComputed } from "@preact/signals";
import type { CellLayout, Position } from "../../package/index.js";
import { erasePins, paintPins, redoArea } from "../run/edits.js";
import { explanation, picture, state } from "../run/player.js";
import { boxAround, cellsWhere, cornerOf, holds, positionOf, siteIn } from "../state/geometry.js";
import type { Box } from "../state/project.js";
import { project } from "../state/store.js";
import type { Info } from "../worker/stage.js";
import { Board, squares } from "./Board.js";
import { PictureView } from "./PictureView.js";
import { chosenName, chosenTile, cursor, keepsRest, tool } from "./selection.js";

/** How far the shapes of two pictures may differ, for their cells to lie on one another. */
const SHAPE_TOLERANCE = 0.02;

/** A frame round the cells of a box, in each of its layers. */
function frames(layout: CellLayout, size: number[], box: Box): string {
  const layers = new Map<number, Position[]>();
  for (const cell of cellsWhere(layout, (site) => holds(box, positionOf(size, site)))) {
    const [, , z] = positionOf(size, siteIn(layout, cell) as number);
    const corners = layers.get(z) ?? [];
    corners.push([...cornerOf(layout, cell), 0]);
    layers.set(z, corners);
  }
  const [width, height] = layout.cellSize;
  const frame = ([[left, top], [right, bottom]]: Box) => `M${left} ${top}H${right + width}V${bottom + height}H${left}z`;
  return [...layers.values()].map((corners) => frame(boxAround(corners))).join("");
}

function Pins({ layout, description: { size, tiles } }: Info) {
  const pins = useComputed(() => project.value.pins).value;
  const pinned = new Map(pins.map(({ at, tile }) => [String(at), tile]));
  const tileAt = (site: number) => pinned.get(String(positionOf(size, site)));
  const cells = pins.length > 0 ? cellsWhere(layout, (site) => tileAt(site) !== undefined) : [];
  return (
    <>
      {[...new Set(pinned.values())].map((name) => {
        const own = cells.filter((cell) => tileAt(siteIn(layout, cell) as number) === name);
        const colour = tiles.find((tile) => tile.name === name)?.colour;
        return colour && <path key={name} class="pin" fill={colour} d={squares(layout, own, 0.4)} />;
      })}
    </>
  );
}

function Redone({ layout, description: { size } }: Info) {
  const area = useComputed(() => project.value.base?.area).value;
  return area ? <path class="area" d={frames(layout, size, area)} /> : null;
}

function DeadCell({ layout, description: { size } }: Info) {
  const dead = explanation.value?.picture && explanation.value.cell;
  if (dead === undefined) {
    return null;
  }
  const cells = cellsWhere(layout, (site) => holds([dead, dead], positionOf(size, site)));
  return (
    <>
      <path class="dead ring" d={squares(layout, cells, Math.max(3, layout.columns / 12))} />
      <path class="dead" d={squares(layout, cells)} />
    </>
  );
}

export function MapBoard({ info, showsCells }: { info: Info; showsCells: boolean }) {
  const { layout, description } = info;
  const { size } = description;
  const active = description.isStepped ? tool.value : "look";
  const whole = state.value.phase === "done" && !explanation.value?.picture ? state.value.levelPicture : undefined;
  const shapeGap = whole ? Math.abs((whole.width / whole.height / layout.width) * layout.height - 1) : 0;
  const isAligned = description.isUpright && shapeGap < SHAPE_TOLERANCE;
  if (whole !== undefined && !isAligned && !showsCells && active === "look") {
    return (
      <div class="board" style={{ "--ratio": String(whole.width / whole.height) }}>
        <PictureView picture={whole} label="Map" />
      </div>
    );
  }

  const paint = description.tiles[chosenTile.value];
  const positions = (cells: number[]) => {
    const sites = cells.flatMap((cell) => siteIn(layout, cell) ?? []);
    return sites.map((site) => positionOf(size, site));
  };
  const boxOf = (cells: number[]) => {
    const all = positions(cells);
    return boxAround([...all.slice(0, 1), ...all.slice(-1)]);
  };
  function apply(cells: number[]) {
    const touched = positions([...new Set(cells)]);
    if (touched.length === 0) {
      return;
    }
    if (active === "pin" && paint !== undefined) {
      chosenName.value = paint.name;
      paintPins(touched, paint.name, keepsRest.value);
    } else if (active === "erase") {
      erasePins(touched);
    } else {
      redoArea(boxOf(cells));
    }
  }
  function preview(cells: number[]) {
    if (active === "redo") {
      return <path class="area chosen" d={frames(layout, size, boxOf(cells))} />;
    }
    return <path class="stroke" fill={active === "pin" ? paint?.colour : "#fff8"} d={squares(layout, cells)} />;
  }

  const shown = explanation.value?.picture ?? (whole && isAligned ? whole : picture.value);
  return (
    <Board
      label="Map"
      {...{ layout, cursor, preview }}
      picture={shown}
      onStroke={active === "look" ? undefined : apply}
    >
      <Pins {...info} />
      <Redone {...info} />
      <DeadCell {...info} />
    </Board>
  );
}
