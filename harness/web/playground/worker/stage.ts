// The job that the page shows, a slice at a time.

import { transfer } from "comlink";
import { isSameMap } from "../../package/best.js";
import {
  type Cell,
  type CellLayout,
  type Description,
  type Explanation,
  type Job,
  type Level,
  type Marker,
  type Picture,
  type Position,
  readRecipe,
  WavemillError,
} from "../../package/index.js";
import { opened, startJob } from "./opened.js";
import { fullPicture, shrunk } from "./pictures.js";

/** A tick is a decision of the search, or this much refinement, so that the two take about as long to watch. */
const REFINEMENT_PER_TICK = 32;
/** The decisions between two looks at the clock. */
const DECISIONS_PER_CALL = 256;
const MAX_SHOWN_SIDE = 2560;

export interface Info {
  description: Description;
  layout: CellLayout;
  warnings: string[];
  recipe: string;
  commandArguments: string | undefined;
  /** The files that the command needs. */
  paths: string[];
  /** The options that are typed as TOML. */
  typedKeys: string[];
}

export interface Running {
  phase: "search" | "refinement";
  picture: Picture | undefined;
  /** The share of this phase that is done. */
  progress: number;
  ticks: number;
  milliseconds: number;
}

export interface Done {
  phase: "done";
  picture: Picture;
  /** As its PNG shows it, which may be isometric or a piano roll. */
  levelPicture: Picture | undefined;
  tiles: Uint16Array;
  markers: Marker[];
  metrics: Record<string, number>;
  contradictions: number;
  milliseconds: number;
}

export interface Failed {
  phase: "failed";
  message: string;
}

export type Frame = Running | Done | Failed;

/** How far to go: for some ticks, or until a cell's tile changes. It ends sooner if the time is up. */
export interface Slice {
  ticks: number | "step";
  milliseconds: number;
  view: "tiles" | "entropy";
}

interface Shown {
  job: Job;
  level?: Level;
  ticks: number;
  milliseconds: number;
}

let shown: Shown | undefined;

export async function info(extra: string): Promise<Info> {
  const typedKeys = Object.keys(await readRecipe(extra));
  const generator = opened();
  return {
    description: generator.description,
    layout: generator.layout(),
    warnings: generator.warnings(),
    recipe: generator.recipe(),
    commandArguments: generator.commandArguments(),
    typedKeys,
    paths: [...generator.files().keys()],
  };
}

export function start(seed: bigint): void {
  shown = undefined;
  shown = { job: startJob(seed), ticks: 0, milliseconds: 0 };
}

export function shownLevel(): Level {
  if (shown?.level === undefined) {
    throw new Error("The level is not finished.");
  }
  return shown.level;
}

function run(shown: Shown, { ticks, milliseconds }: Slice): void {
  const { job } = shown;
  const began = performance.now();
  const before = ticks === "step" ? job.tiles() : undefined;
  let left = ticks === "step" ? Infinity : ticks;
  while (left > 0 && shown.level === undefined && performance.now() - began < milliseconds) {
    const isRefining = job.refined !== undefined;
    const perTick = isRefining ? REFINEMENT_PER_TICK : 1;
    const count = before ? 1 : Math.min(left, DECISIONS_PER_CALL / perTick);
    shown.level = job.advance(count * perTick);
    shown.ticks += count;
    left -= count;
    if (before && !(isRefining && isSameMap(before, job.tiles()))) {
      break;
    }
  }
  shown.milliseconds += performance.now() - began;
}

export async function advance(slice: Slice): Promise<Frame> {
  const current = shown as Shown;
  try {
    run(current, slice);
  } catch (error) {
    if (error instanceof WavemillError) {
      return { phase: "failed", message: error.message };
    }
    throw error;
  }
  const { job, level, ticks, milliseconds } = current;
  if (level !== undefined) {
    const { markers, contradictions } = level;
    const done = {
      markers,
      contradictions,
      milliseconds,
      tiles: new Uint16Array(level.tiles),
      metrics: level.metrics(),
    };
    const picture = level.cellPicture();
    const full = fullPicture(opened(), level);
    return { phase: "done", ...done, picture, levelPicture: full && (await shrunk(full, MAX_SHOWN_SIDE)) };
  }
  const picture = job.picture(slice.view);
  const progress = job.refined ?? decidedShare(job.tiles());
  const phase = job.refined === undefined ? "search" : "refinement";
  return transfer({ phase, picture, progress, ticks, milliseconds }, picture ? [picture.data.buffer] : []);
}

function decidedShare(tiles: Int32Array): number {
  return tiles.reduce((decided, tile) => decided + Number(tile >= 0), 0) / tiles.length;
}

export function cell(position: Position): Cell | undefined {
  return shown?.job.cell(...position);
}

export function explain(seed: bigint): Explanation {
  return opened().explain(seed);
}
