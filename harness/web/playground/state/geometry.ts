// Sites, boxes, and the cells of a picture.

import type { CellLayout, Position } from "../../package/index.js";
import type { Box } from "./project.js";

export function positionOf(size: readonly number[], site: number): Position {
  const [width = 1, height = 1] = size;
  return [site % width, Math.floor(site / width) % height, Math.floor(site / (width * height))];
}

export function isInside(size: readonly number[], position: Position): boolean {
  return position.every((at, axis) => at < (size[axis] ?? 1));
}

function perAxis(value: (axis: 0 | 1 | 2) => number): Position {
  return [value(0), value(1), value(2)];
}

export function boxAround(positions: readonly Position[]): Box {
  return [
    perAxis((axis) => positions.reduce((low, at) => Math.min(low, at[axis]), Infinity)),
    perAxis((axis) => positions.reduce((high, at) => Math.max(high, at[axis]), 0)),
  ];
}

export function grown([low, high]: Box, margin: number, size: readonly number[]): Box {
  return [
    perAxis((axis) => Math.max(0, low[axis] - margin)),
    perAxis((axis) => Math.min((size[axis] ?? 1) - 1, high[axis] + margin)),
  ];
}

export function holds([low, high]: Box, at: Position): boolean {
  return ([0, 1, 2] as const).every((axis) => low[axis] <= at[axis] && at[axis] <= high[axis]);
}

/** The site in a cell of a picture, unless that is a gap. */
export function siteIn(layout: CellLayout, cell: number): number | undefined {
  const site = layout.cells[3 * cell];
  return site === -1 ? undefined : site;
}

/** The left and top of a cell, in pixels. */
export function cornerOf(layout: CellLayout, cell: number): [number, number] {
  return [layout.cells[3 * cell + 1] ?? 0, layout.cells[3 * cell + 2] ?? 0];
}

/** The cells whose sites pass a test. */
export function cellsWhere(layout: CellLayout, test: (site: number) => boolean): number[] {
  const cells = [];
  for (let cell = 0; cell < layout.columns * layout.rows; cell++) {
    const site = siteIn(layout, cell);
    if (site !== undefined && test(site)) {
      cells.push(cell);
    }
  }
  return cells;
}

/** The cell whose middle is nearest to a pixel, which suits hexagons too. */
export function cellNear(layout: CellLayout, x: number, y: number): number {
  const { columns, rows, cellSize } = layout;
  const within = (at: number, count: number) => Math.min(count - 1, Math.max(0, at));
  const column = Math.floor((x / layout.width) * columns);
  const row = Math.floor((y / layout.height) * rows);
  let best = { cell: 0, distance: Infinity };
  for (const down of [-1, 0, 1]) {
    for (const across of [-1, 0, 1]) {
      const cell = within(row + down, rows) * columns + within(column + across, columns);
      const [left, top] = cornerOf(layout, cell);
      const distance = Math.hypot(left + cellSize[0] / 2 - x, top + cellSize[1] / 2 - y);
      if (distance < best.distance) {
        best = { cell, distance };
      }
    }
  }
  return best.cell;
}

/** The cells on a straight line after `from`, up to `to`. */
export function line(layout: CellLayout, from: number, to: number): number[] {
  const { columns } = layout;
  const across = (to % columns) - (from % columns);
  const down = Math.floor(to / columns) - Math.floor(from / columns);
  const steps = Math.max(Math.abs(across), Math.abs(down));
  const cellAt = (share: number) => from + Math.round(down * share) * columns + Math.round(across * share);
  return Array.from({ length: steps }, (_, step) => cellAt((step + 1) / steps));
}

/** The layout of a picture with a pixel for each cell. */
export function plainLayout(width: number, height: number): CellLayout {
  const cells = new Int32Array(3 * width * height);
  for (let cell = 0; cell < width * height; cell++) {
    cells.set([cell, cell % width, Math.floor(cell / width)], 3 * cell);
  }
  return { width, height, columns: width, rows: height, cellSize: [1, 1], cells };
}
