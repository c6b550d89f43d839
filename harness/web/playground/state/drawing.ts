// A sample that is drawn in the page.

import * as v from "valibot";

/** A cell is the letter of its place in the palette. */
export const LETTERS = "abcdefghijklmnopqrstuvwxyz";
export const MIN_DRAWING_SIDE = 3;
export const MAX_DRAWING_SIDE = 64;
/** Two characters or more, so that no name is another tile's letter. */
export const TILE_NAME = /^\p{L}[\p{L}\p{N}_]{1,23}$/u;

const Paint = v.object({
  name: v.pipe(v.string(), v.regex(TILE_NAME)),
  colour: v.pipe(v.string(), v.regex(/^#[0-9a-f]{6}$/)),
  walkable: v.boolean(),
});

export const Drawing = v.pipe(
  v.object({
    id: v.pipe(v.number(), v.safeInteger(), v.minValue(1)),
    palette: v.pipe(v.array(Paint), v.minLength(1), v.maxLength(LETTERS.length)),
    rows: v.pipe(
      v.array(v.pipe(v.string(), v.minLength(1), v.maxLength(MAX_DRAWING_SIDE))),
      v.minLength(1),
      v.maxLength(MAX_DRAWING_SIDE),
    ),
  }),
  v.check(({ palette, rows }) => {
    const letters = LETTERS.slice(0, palette.length);
    return rows.every((row) => row.length === rows[0]?.length && [...row].every((cell) => letters.includes(cell)));
  }),
);

export type Paint = v.InferOutput<typeof Paint>;
export type Drawing = v.InferOutput<typeof Drawing>;

export const STARTER: Omit<Drawing, "id"> = {
  palette: [
    { name: "water", colour: "#3a7cc4", walkable: false },
    { name: "sand", colour: "#e6d49a", walkable: true },
    { name: "grass", colour: "#7cb85c", walkable: true },
    { name: "forest", colour: "#2c6c42", walkable: true },
    { name: "wall", colour: "#3a3646", walkable: false },
    { name: "floor", colour: "#ded4be", walkable: true },
    { name: "door", colour: "#b5683a", walkable: true },
  ],
  rows: [
    "aaaaaaaaaaaaaaaa",
    "aaaaaaaaaaaaaaaa",
    "aaaabbbbbaaaaaaa",
    "aaabbcccbbbaaaaa",
    "aabbcccccbbbbaaa",
    "aabccddcccccbbaa",
    "aabcddddcccccbaa",
    "aabccdddcccccbaa",
    "aabbccdcccccbbaa",
    "aaabbccccbbbbaaa",
    "aaaabbccbbaaaaaa",
    "aaaaabbbbaaaaaaa",
    "aaaaaaaaaaabbaaa",
    "aaaaaaaaaaabbaaa",
    "aaaaaaaaaaaaaaaa",
    "aaaaaaaaaaaaaaaa",
  ],
};

export function widthOf(drawing: Drawing): number {
  return drawing.rows[0]?.length ?? 0;
}

/** The paints that the drawing uses, each with its letter. */
export function usedPaints(drawing: Drawing): (Paint & { letter: string })[] {
  const cells = drawing.rows.join("");
  const paints = drawing.palette.map((paint, index) => ({ ...paint, letter: LETTERS.charAt(index) }));
  return paints.filter(({ letter }) => cells.includes(letter));
}

export function painted(drawing: Drawing, cells: readonly number[], paint: number): Drawing {
  const letters = [...drawing.rows.join("")];
  for (const cell of cells) {
    letters[cell] = LETTERS.charAt(paint);
  }
  const width = widthOf(drawing);
  return { ...drawing, rows: drawing.rows.map((_, y) => letters.slice(y * width, (y + 1) * width).join("")) };
}

/** The cells of one paint that are joined to this cell. */
export function patchAt(drawing: Drawing, start: number): number[] {
  const letters = drawing.rows.join("");
  const width = widthOf(drawing);
  const patch = new Set([start]);
  for (const cell of patch) {
    const west = cell % width > 0 ? [cell - 1] : [];
    const east = cell % width < width - 1 ? [cell + 1] : [];
    for (const next of [...west, ...east, cell - width, cell + width]) {
      if (letters[next] === letters[start]) {
        patch.add(next);
      }
    }
  }
  return [...patch];
}

/** The drawing cut or grown to a size. New cells repeat its last row and column. */
export function resized(drawing: Drawing, width: number, height: number): Drawing {
  const rows = Array.from({ length: height }, (_, y) => {
    const row = drawing.rows[Math.min(y, drawing.rows.length - 1)] as string;
    return row.slice(0, width).padEnd(width, row.at(-1));
  });
  return { ...drawing, rows };
}
