// Drawing a sample. Its levels change at the end of each stroke.

import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Picture } from "../../package/index.js";
import { setDrawing } from "../run/edits.js";
import { picture as levelPicture } from "../run/player.js";
import {
  type Drawing,
  LETTERS,
  MAX_DRAWING_SIDE,
  MIN_DRAWING_SIDE,
  type Paint,
  painted,
  patchAt,
  resized,
  TILE_NAME,
  widthOf,
} from "../state/drawing.js";
import { plainLayout } from "../state/geometry.js";
import { Board, squares } from "./Board.js";
import { Check, NumberField, Segments, TextField } from "./fields.js";
import { PictureView } from "./PictureView.js";

const NEW_COLOURS = ["#c8553d", "#f2b134", "#8e6bbf", "#4ecdc4", "#e98fb5", "#8d99ae"];
const SIDES: [number, number] = [MIN_DRAWING_SIDE, MAX_DRAWING_SIDE];
const BRUSHES = [
  ["brush", "Brush"],
  ["fill", "Fill"],
] as const;

function pictureOf(drawing: Drawing): Picture {
  const channels = (colour: string) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  const pixels = drawing.palette.map(({ colour }) => [...channels(colour), 255]);
  const data = [...drawing.rows.join("")].flatMap((letter) => pixels[LETTERS.indexOf(letter)] ?? []);
  return { width: widthOf(drawing), height: drawing.rows.length, data: new Uint8ClampedArray(data) };
}

/** On a phone the map is off the screen while one draws. */
function LevelPreview() {
  return (
    <div class="level-preview">
      <PictureView picture={levelPicture.value} />
    </div>
  );
}

export function DrawingEditor({ drawing }: { drawing: Drawing }) {
  const { palette } = drawing;
  const chosen = useSignal(Math.min(2, palette.length - 1));
  const brush = useSignal<"brush" | "fill">("brush");
  const cursor = useSignal<number | undefined>(undefined);
  const picture = useMemo(() => pictureOf(drawing), [drawing]);
  const { width, height } = picture;
  const layout = useMemo(() => plainLayout(width, height), [width, height]);
  const index = Math.min(chosen.value, palette.length - 1);
  const paint = palette[index] as Paint;

  const reach = (cells: number[]) => (brush.value === "fill" ? patchAt(drawing, cells.at(-1) as number) : cells);
  const setPaint = (parts: Partial<Paint>) =>
    setDrawing({ ...drawing, palette: palette.with(index, { ...paint, ...parts }) });
  const isTaken = (name: string) => palette.some((other) => other.name.toLowerCase() === name.toLowerCase());

  function nameFault(name: string): string | undefined {
    if (!TILE_NAME.test(name)) {
      return "Write 2 to 24 letters, digits or underscores, and begin with a letter.";
    }
    return isTaken(name) && name.toLowerCase() !== paint.name.toLowerCase() ? "Another tile has this name." : undefined;
  }

  function addPaint() {
    let number = palette.length + 1;
    while (isTaken(`tile${number}`)) {
      number += 1;
    }
    const colour = NEW_COLOURS[palette.length % NEW_COLOURS.length] as string;
    setDrawing({ ...drawing, palette: [...palette, { name: `tile${number}`, colour, walkable: false }] });
    chosen.value = palette.length;
  }

  return (
    <div class="drawing">
      <Board
        label="Drawing"
        {...{ layout, picture, cursor }}
        preview={(cells) => <path fill={paint.colour} d={squares(layout, reach(cells))} />}
        onStroke={(cells) => setDrawing(painted(drawing, reach(cells), index))}
      />
      <LevelPreview />
      <fieldset class="palette" aria-label="Paint">
        {palette.map(({ name, colour }, at) => (
          <label key={name} title={name}>
            <input
              type="radio"
              name="paint"
              aria-label={name}
              checked={at === index}
              onChange={() => {
                chosen.value = at;
              }}
            />
            <span class="swatch" style={{ backgroundColor: colour }} />
          </label>
        ))}
      </fieldset>
      <div class="row">
        <Segments
          label="Brush"
          choices={BRUSHES}
          value={brush.value}
          onChange={(next) => {
            brush.value = next;
          }}
        />
        <button type="button" disabled={palette.length >= LETTERS.length} onClick={addPaint}>
          Add a tile
        </button>
      </div>
      <div class="row fields">
        <TextField label="Tile name" value={paint.name} fault={nameFault} onChange={(name) => setPaint({ name })} />
        <label class="field narrow">
          <span>Colour</span>
          <input
            type="color"
            value={paint.colour}
            onChange={(event) => setPaint({ colour: event.currentTarget.value })}
          />
        </label>
        <Check label="Walkable" value={paint.walkable} onChange={(walkable) => setPaint({ walkable })} />
      </div>
      <div class="row fields">
        <NumberField
          label="Columns"
          value={width}
          range={SIDES}
          onChange={(to) => setDrawing(resized(drawing, to, height))}
        />
        <NumberField
          label="Rows"
          value={height}
          range={SIDES}
          onChange={(to) => setDrawing(resized(drawing, width, to))}
        />
      </div>
    </div>
  );
}
