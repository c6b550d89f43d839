// All that makes a level, apart from the user's files. It is what a link holds, so it is checked when it is read.

import * as v from "valibot";
import type { Heuristic, Recover } from "../../package/index.js";
import { Drawing } from "./drawing.js";
import { extension } from "./paths.js";

export const HEURISTICS: Record<Heuristic, string> = {
  entropy: "Least entropy",
  mrv: "Fewest tiles",
  scanline: "Scanline",
  random: "Random",
  spiral: "Spiral",
  hilbert: "Hilbert curve",
};
export const RECOVERIES: Record<Recover, string> = {
  auto: "Recover",
  none: "Give up",
  restart: "Restart",
  backtrack: "Backtrack",
  repair: "Repair",
};

const Whole = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Position = v.tuple([Whole, Whole, Whole]);

const Source = v.variant("kind", [
  v.object({ kind: v.literal("dataset"), name: v.string() }),
  v.object({ kind: v.literal("files"), set: v.string(), paths: v.array(v.string()) }),
  v.object({ kind: v.literal("drawing"), drawing: Drawing }),
]);

/** The options that have a control. One that is not set is left to the source. */
const Controls = v.partial(
  v.object({
    size: v.array(Whole),
    periodic: v.boolean(),
    heuristic: v.picklist(Object.keys(HEURISTICS) as Heuristic[]),
    recover: v.picklist(Object.keys(RECOVERIES) as Recover[]),
    model: v.picklist(["overlapping", "adjacent"]),
    patternSize: Whole,
    symmetry: Whole,
    periodicInput: v.boolean(),
    tileSize: v.string(),
    resemble: v.boolean(),
    connect: v.boolean(),
    finishable: v.boolean(),
    startGoal: v.boolean(),
    walkable: v.array(v.string()),
  }),
);

/** Two opposite corners, the lower first. */
const Box = v.tuple([Position, Position]);

/** As much of a level's JSON as `--from` reads. */
const Level = v.object({ size: v.array(Whole), names: v.array(v.string()), tiles: v.array(Whole) });

export const Project = v.object({
  source: Source,
  /** In digits, for it may pass 2⁵³. */
  seed: v.pipe(v.string(), v.regex(/^\d{1,20}$/)),
  controls: Controls,
  /** Any other options, as TOML. */
  extra: v.string(),
  weights: v.array(v.object({ tile: v.string(), factor: v.number() })),
  pins: v.array(v.object({ at: Position, tile: v.string() })),
  /** How many axes the pins and the area to solve again have. */
  axes: v.optional(Whole),
  /** A level to start from, and the area of it to solve again. One round new pins grows until it has a map. */
  base: v.optional(v.object({ level: Level, area: Box, grows: v.boolean() })),
  batch: v.object({ jobs: Whole, rank: v.optional(v.string()), require: v.string() }),
});

export type Project = v.InferOutput<typeof Project>;
export type Source = v.InferOutput<typeof Source>;
export type Controls = v.InferOutput<typeof Controls>;
export type Level = v.InferOutput<typeof Level>;
export type Box = v.InferOutput<typeof Box>;

/** The part of a project that its generator is compiled from. */
export type Rules = Omit<Project, "seed" | "batch">;

export function rulesOf({ source, controls, extra, weights, pins, axes, base }: Project): Rules {
  return { source, controls, extra, weights, pins, axes, base };
}

export function newProject(source: Source): Project {
  return { source, seed: "0", controls: {}, extra: "", weights: [], pins: [], batch: { jobs: 200, require: "" } };
}

/** What tells one source from another. A drawing stays the same source while it is drawn. */
export function sourceKey(source: Source): string {
  switch (source.kind) {
    case "dataset":
      return `dataset:${source.name}`;
    case "files":
      return `files:${JSON.stringify([source.set, source.paths])}`;
    case "drawing":
      return `drawing:${source.drawing.id}`;
  }
}

/** The set of files that a project reads. Those of datasets and drawings, such as a mask, share one. */
export function fileSetOf(source: Source): string {
  return source.kind === "files" ? source.set : "loose";
}

export function sourceLabel(source: Source): string {
  switch (source.kind) {
    case "dataset":
      return source.name;
    case "drawing":
      return `Drawing ${source.drawing.id}`;
    case "files": {
      const [first = "", ...others] = source.paths;
      return others.length > 0 ? `All ${others.length + 1} .${extension(first)} files together` : first;
    }
  }
}
