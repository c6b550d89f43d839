// What the user does to a project, where one change brings others with it.

import type { Position } from "../../package/index.js";
import { type Drawing, LETTERS, MAX_DRAWING_SIDE, STARTER, TILE_NAME, usedPaints } from "../state/drawing.js";
import { numbered } from "../state/drawings.js";
import { boxAround, grown, isInside } from "../state/geometry.js";
import { notice } from "../state/notice.js";
import { type Box, type Controls, type Level, newProject, type Project, type Source } from "../state/project.js";
import { change, project, replace, workOn } from "../state/store.js";
import { info, nextSeed, state } from "./player.js";
import { art } from "./previews.js";

/** The cells round new pins that are solved again at first. */
const PIN_MARGIN = 3;

export function chooseSource(source: Source): void {
  replace(workOn(source) ?? newProject(source));
}

export function setControls(controls: Controls): void {
  change({ controls: { ...project.value.controls, ...controls } });
}

export function setSize(size: number[]): void {
  const { controls, pins, base } = project.value;
  const inside = pins.filter(({ at }) => isInside(size, at));
  if (base !== undefined || inside.length < pins.length) {
    notice.value = "A new size solves the whole map again, and drops the pins outside it. Undo brings them back.";
  }
  change({ controls: { ...controls, size }, pins: inside, base: undefined });
}

export function setWeight(tile: string, factor: number): void {
  const others = project.value.weights.filter((weight) => weight.tile !== tile);
  change({ weights: factor === 1 ? others : [...others, { tile, factor }] });
}

export function setDrawing(drawing: Drawing): void {
  const { source, pins, weights, base } = project.value;
  const old = source.kind === "drawing" ? source.drawing : drawing;
  const renamed = (tile: string) => drawing.palette[old.palette.findIndex(({ name }) => name === tile)]?.name ?? "";
  const used = usedPaints(drawing).map(({ name }) => name);
  /** Pins and weights follow a tile that is renamed, and go with one that is painted over. */
  function following<T extends { tile: string }>(entries: T[]): T[] {
    return entries.map((entry) => ({ ...entry, tile: renamed(entry.tile) })).filter(({ tile }) => used.includes(tile));
  }
  // A stroke is made to see the levels change. A name or a colour leaves the one that is being worked on.
  const keepsBase = base !== undefined && String(old.rows) === String(drawing.rows);
  change({
    source: { kind: "drawing", drawing },
    pins: following(pins),
    weights: following(weights),
    base: keepsBase ? { ...base, level: { ...base.level, names: base.level.names.map(renamed) } } : undefined,
  });
}

export function newDrawing(): void {
  chooseSource({ kind: "drawing", drawing: numbered(STARTER) });
}

/** The sample as a drawing, if it is one small, flat picture of plain colours. */
export function sampleAsDrawing(): Omit<Drawing, "id"> | undefined {
  const description = info.value?.description;
  const [sample, ...others] = art.value?.samples ?? [];
  if (description === undefined || sample === undefined || others.length > 0 || description.stagger) {
    return undefined;
  }
  const [width = 0, height = 0, ...depth] = sample.size;
  const isPlain = art.value?.tiles.every(({ data }) => data.every((value, at) => value === data[at % 4]));
  const isSmall = width <= MAX_DRAWING_SIDE && height <= MAX_DRAWING_SIDE && description.tiles.length <= LETTERS.length;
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

/** Goes on with a copy of the sample that can be drawn on, which is learned from as the sample was. */
export function drawOnSample(): void {
  const drawing = sampleAsDrawing();
  const description = info.value?.description;
  if (drawing !== undefined && description?.learned !== undefined) {
    const { size, resemble, periodic, heuristic, recover } = description;
    const { model, patternSize, symmetry, periodicInput } = description.learned;
    const learning = { model, symmetry, periodicInput, ...(model === "overlapping" && { patternSize }) };
    const controls = { size, resemble, periodic, heuristic, recover, ...learning };
    replace({ ...newProject({ kind: "drawing", drawing: numbered(drawing) }), controls });
  }
}

/** The level that is shown, if it is finished. */
function finishedLevel(): Level | undefined {
  if (state.value.phase !== "done" || info.value === undefined) {
    return undefined;
  }
  const { size, tiles } = info.value.description;
  return { size, names: tiles.map(({ name }) => name), tiles: [...state.value.tiles] };
}

export function redoArea(area: Box): void {
  const level = finishedLevel() ?? project.value.base?.level;
  if (level === undefined) {
    notice.value = "An area can be redone once the level is finished.";
    return;
  }
  const axes = info.value?.description.size.length;
  change({ base: { level, area, grows: false }, axes, seed: nextSeed(project.value.seed) });
}

function pinsOutside(positions: readonly Position[]): Project["pins"] {
  const taken = new Set(positions.map(String));
  return project.value.pins.filter(({ at }) => !taken.has(String(at)));
}

export function erasePins(positions: readonly Position[]): void {
  const pins = pinsOutside(positions);
  let { base } = project.value;
  if (base?.grows && state.value.phase === "failed") {
    // The area has grown in vain round pins that cannot hold, and would now change the whole level.
    base = { ...base, area: boxAround(positions) };
  }
  if (pins.length < project.value.pins.length) {
    change({ pins, base });
  }
}

/** Pins cells. With `keepsRest`, or once an area has been redone, only their surroundings are solved again. */
export function paintPins(positions: readonly Position[], tile: string, keepsRest: boolean): void {
  const size = info.value?.description.size ?? [];
  let { base } = project.value;
  if (keepsRest || base !== undefined) {
    const area = grown(boxAround(positions), PIN_MARGIN, size);
    const level = finishedLevel();
    if (level !== undefined) {
      base = { level, area, grows: true };
    } else if (base !== undefined) {
      base = { ...base, area: boxAround([...base.area, ...area]), grows: true };
    }
  }
  change({ pins: [...pinsOutside(positions), ...positions.map((at) => ({ at, tile }))], axes: size.length, base });
}
