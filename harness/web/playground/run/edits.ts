// What the user does to a project, where one change brings others with it.

import type { Position } from "../../package/index.js";
import { type Drawing, LETTERS, MAX_SIDE, STARTER, TILE_NAME } from "../state/drawing.js";
import { numbered } from "../state/drawings.js";
import { boxAround, grown, isInside } from "../state/geometry.js";
import { notice } from "../state/notice.js";
import { type Box, type Controls, newProject, type Project, type Source } from "../state/project.js";
import { change, project } from "../state/store.js";
import { ask, info, nextSeed, state } from "./player.js";
import { looks } from "./previews.js";

/** The cells round new pins that are solved again at first. */
const PIN_MARGIN = 3;

export function chooseSource(source: Source): void {
  change({ ...newProject(source), axes: undefined, start: undefined });
}

export function setControls(controls: Controls): void {
  change({ controls: { ...project.value.controls, ...controls } });
}

export function setSize(size: number[]): void {
  const { controls, pins } = project.value;
  change({ controls: { ...controls, size }, pins: pins.filter(({ at }) => isInside(size, at)), start: undefined });
}

export function setWeight(tile: string, factor: number): void {
  const others = project.value.weights.filter((weight) => weight.tile !== tile);
  change({ weights: factor === 1 ? others : [...others, { tile, factor }] });
}

export function setDrawing(drawing: Drawing): void {
  // The level that was started from may hold tiles that the drawing no longer has.
  change({ source: { kind: "drawing", drawing }, start: undefined });
}

export function newDrawing(): void {
  chooseSource({ kind: "drawing", drawing: numbered(STARTER) });
}

/** The sample as a drawing, if it is one small, flat picture of plain colours. */
export function sampleAsDrawing(): Omit<Drawing, "id"> | undefined {
  const description = info.value?.description;
  const [sample, ...others] = looks.value?.samples ?? [];
  if (description === undefined || sample === undefined || others.length > 0 || description.stagger) {
    return undefined;
  }
  const [width = 0, height = 0, ...depth] = sample.size;
  const isPlain = looks.value?.tiles.every(({ data }) => data.every((value, at) => value === data[at % 4]));
  const isSmall = width <= MAX_SIDE && height <= MAX_SIDE && description.tiles.length <= LETTERS.length;
  if (!isPlain || !isSmall || depth.length > 0 || description.size.length !== 2) {
    return undefined;
  }
  const hasNames = description.tiles.every(({ name }) => TILE_NAME.test(name));
  const palette = description.tiles.map(({ name, colour, walkable }, index) => ({
    name: hasNames ? name : `tile${index + 1}`,
    colour: colour.slice(0, 7).toLowerCase(),
    walkable,
  }));
  const letters = sample.tiles.map((tile) => LETTERS[tile]).join("");
  return { palette, rows: Array.from({ length: height }, (_, y) => letters.slice(y * width, (y + 1) * width)) };
}

/** Goes on with a copy of the sample that can be drawn on, under the settings that it has now. */
export function drawOnSample(): void {
  const drawing = sampleAsDrawing();
  const description = info.value?.description;
  if (drawing !== undefined && description?.learned !== undefined) {
    const { size, resemble, periodic } = description;
    const { model, patternSize, symmetry } = description.learned;
    const controls = { size, resemble, periodic, model, symmetry, ...(model === "overlapping" && { patternSize }) };
    change({ ...newProject({ kind: "drawing", drawing: numbered(drawing) }), controls, start: undefined });
  }
}

/** The level that is shown, if it is finished. */
async function levelToKeep(): Promise<string | undefined> {
  return state.value.phase === "done" ? ask((api) => api.levelJson()).catch(() => undefined) : undefined;
}

export async function redoArea(redo: Box): Promise<void> {
  const level = (await levelToKeep()) ?? project.value.start?.level;
  if (level === undefined) {
    notice.value = "An area can be redone once the level is finished.";
    return;
  }
  const axes = info.value?.description.size.length;
  change({ start: { level, redo, grows: false }, axes, seed: nextSeed(project.value.seed) });
}

function pinsOutside(positions: readonly Position[]): Project["pins"] {
  const taken = new Set(positions.map(String));
  return project.value.pins.filter(({ at }) => !taken.has(String(at)));
}

export function erasePins(positions: readonly Position[]): void {
  const pins = pinsOutside(positions);
  let { start } = project.value;
  if (start?.grows && state.value.phase === "failed") {
    // The area has grown in vain round pins that cannot hold, and would now change the whole level.
    start = { ...start, redo: boxAround(positions) };
  }
  if (pins.length < project.value.pins.length) {
    change({ pins, start });
  }
}

/** Pins cells. With `keepsRest`, or once an area has been redone, only their surroundings are solved again. */
export async function paintPins(positions: readonly Position[], tile: string, keepsRest: boolean): Promise<void> {
  const size = info.value?.description.size ?? [];
  let { start } = project.value;
  if (keepsRest || start !== undefined) {
    const redo = grown(boxAround(positions), PIN_MARGIN, size);
    const level = await levelToKeep();
    if (level !== undefined) {
      start = { level, redo, grows: true };
    } else if (start !== undefined) {
      start = { ...start, redo: boxAround([...start.redo, ...redo]), grows: true };
    }
  }
  change({ pins: [...pinsOutside(positions), ...positions.map((at) => ({ at, tile }))], axes: size.length, start });
}
