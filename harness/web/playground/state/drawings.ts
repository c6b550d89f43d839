// The drawings that this browser keeps. Choosing another source, or opening a link, loses none.

import { signal } from "@preact/signals";
import * as v from "valibot";
import { Drawing } from "./drawing.js";
import { load, save } from "./storage.js";

const KEY = "drawing.";
const LAST_ID = "last-drawing";

function stored(): Drawing[] {
  const parsed = load("localStorage", KEY).map((text) => v.safeParse(v.pipe(v.string(), v.parseJson(), Drawing), text));
  return parsed.flatMap((result) => (result.success ? [result.output] : [])).sort((a, b) => a.id - b.id);
}

export const drawings = signal(stored());

export function saveDrawing(drawing: Drawing): void {
  save("localStorage", KEY + drawing.id, JSON.stringify(drawing));
  drawings.value = [...drawings.value.filter(({ id }) => id !== drawing.id), drawing].sort((a, b) => a.id - b.id);
}

export function deleteDrawing(id: number): void {
  save("localStorage", KEY + id, undefined);
  drawings.value = drawings.value.filter((drawing) => drawing.id !== id);
}

/** The drawing under a number that no other has, here or in another tab. */
export function numbered({ palette, rows }: Omit<Drawing, "id">): Drawing {
  // Nor that of one which was deleted, and which an undo may bring back.
  const last = Number(load("localStorage", LAST_ID)[0]) || 0;
  const id = Math.max(last, ...drawings.value.map((drawing) => drawing.id)) + 1;
  save("localStorage", LAST_ID, String(id));
  return { id, palette, rows };
}

/** A drawing from a link: the kept one that looks the same, or else a new one. */
export function adopted(drawing: Drawing): Drawing {
  const looks = ({ palette, rows }: Drawing) => JSON.stringify([palette, rows]);
  const twins = drawings.value.filter((kept) => looks(kept) === looks(drawing));
  return twins.find(({ id }) => id === drawing.id) ?? twins[0] ?? numbered(drawing);
}

export function rereadDrawings(): void {
  drawings.value = stored();
}
