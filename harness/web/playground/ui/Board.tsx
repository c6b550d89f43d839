// A picture of cells that can be pointed at and painted on, by mouse, finger or keyboard.

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, TargetedPointerEvent } from "preact";
import { useId } from "preact/hooks";
import type { CellLayout, Picture } from "../../package/index.js";
import { cellNear, cornerOf, line } from "../state/geometry.js";
import { PictureView } from "./PictureView.js";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface Props {
  label: string;
  layout: CellLayout;
  picture: Picture | undefined;
  /** The cell under the pointer or the keyboard's cursor. */
  cursor: Signal<number | undefined>;
  /** Without it the board is only looked at, and a finger scrolls the page. */
  onStroke?: ((cells: number[]) => void) | undefined;
  /** How a stroke looks while it is made. */
  preview(cells: number[]): ComponentChildren;
  children?: ComponentChildren;
}

/** A path of squares, one in each cell, that cover a share of its sides. */
export function squares(layout: CellLayout, cells: readonly number[], share = 1): string {
  const [width, height] = layout.cellSize;
  const square = (cell: number) => {
    const [left, top] = cornerOf(layout, cell);
    const corner = `${left + (width * (1 - share)) / 2} ${top + (height * (1 - share)) / 2}`;
    return `M${corner}h${width * share}v${height * share}h${-width * share}z`;
  };
  return cells.map(square).join("");
}

export function Board({ label, layout, picture, cursor, onStroke, preview, children }: Props) {
  const stroke = useSignal<number[]>([]);
  const keysId = useId();
  const { width, height, columns, rows } = layout;
  const at = cursor.value !== undefined && cursor.value < columns * rows ? cursor.value : undefined;

  function moveTo(cell: number, paints: boolean) {
    if (paints && onStroke) {
      const from = stroke.value.at(-1) ?? at ?? cell;
      stroke.value = [...(stroke.value.length > 0 ? stroke.value : [from]), ...line(layout, from, cell)];
    }
    cursor.value = cell;
  }

  function finish() {
    const cells = stroke.value;
    stroke.value = [];
    if (cells.length > 0) {
      onStroke?.(cells);
    }
  }

  function cellUnder(event: TargetedPointerEvent<HTMLElement>): number {
    const box = event.currentTarget.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * width;
    const y = ((event.clientY - box.top) / box.height) * height;
    return cellNear(layout, x, y);
  }

  function press(event: TargetedPointerEvent<HTMLElement>) {
    cursor.value = cellUnder(event);
    if (onStroke && event.button === 0) {
      event.currentTarget.setPointerCapture(event.pointerId);
      stroke.value = [cursor.value];
    }
  }

  function type(event: KeyboardEvent) {
    const arrow = ARROWS[event.key];
    const from = at ?? Math.floor(rows / 2) * columns + Math.floor(columns / 2);
    if (arrow !== undefined) {
      const x = Math.min(columns - 1, Math.max(0, (from % columns) + arrow[0]));
      const y = Math.min(rows - 1, Math.max(0, Math.floor(from / columns) + arrow[1]));
      moveTo(at === undefined ? from : y * columns + x, event.shiftKey);
    } else if (event.key === "Enter" || event.key === " ") {
      moveTo(from, true);
      finish();
    } else if (event.key === "Escape") {
      stroke.value = [];
    } else {
      return;
    }
    event.preventDefault();
  }

  return (
    <div
      class={onStroke ? "board painting" : "board"}
      style={{ "--ratio": String(width / height) }}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it is worked with the arrow keys
      tabIndex={0}
      aria-label={label}
      aria-describedby={keysId}
      onPointerDown={press}
      onPointerMove={(event) => moveTo(cellUnder(event), event.currentTarget.hasPointerCapture(event.pointerId))}
      onPointerUp={finish}
      onPointerCancel={() => {
        stroke.value = [];
      }}
      onPointerLeave={(event) => {
        // A finger leaves as soon as it is lifted.
        cursor.value = event.pointerType === "touch" ? cursor.value : undefined;
      }}
      onKeyDown={type}
      onKeyUp={(event) => event.key === "Shift" && finish()}
    >
      <PictureView picture={picture} />
      <svg viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" aria-hidden="true">
        {children}
        {stroke.value.length > 0 && preview(stroke.value)}
        {at !== undefined && <path class="cursor halo" d={squares(layout, [at])} />}
        {at !== undefined && <path class="cursor" d={squares(layout, [at])} />}
      </svg>
      <p id={keysId} class="keys">
        Arrows move.{onStroke && " Enter paints a cell, and Shift with arrows a stroke."}
      </p>
    </div>
  );
}
