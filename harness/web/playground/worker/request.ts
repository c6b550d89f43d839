// From what the page holds to a source, its options and its files.

import { type FileReader, inMemory, NO_FILES, normalise } from "../../package/files.js";
import { type Generator, type Options, open, readRecipe, type Source, writeRecipe } from "../../package/index.js";
import { type Drawing, usedPaints } from "../state/drawing.js";
import type { FileSet } from "../state/files.js";
import { findFile } from "../state/paths.js";
import type { Box, Rules } from "../state/project.js";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const BASE_LEVEL = "wavemill-base.json";
const DRAWN_LEVEL_SIZE = "40x28";

function readerOf(files: FileSet, missing: Set<string>): FileReader {
  const names = Object.fromEntries([...files.keys()].map((path) => [path, ""]));
  return {
    read(path, maxBytes) {
      const blob = files.get(findFile(files.keys(), path) ?? "");
      if (blob === undefined) {
        missing.add(path);
      }
      return blob && new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(0, maxBytes + 1)));
    },
    list: inMemory(names, NO_FILES).list,
  };
}

async function filesOfDrawing(drawing: Drawing): Promise<Record<string, string>> {
  const paints = usedPaints(drawing);
  const recipe = await writeRecipe({
    source: "drawing.txt",
    size: DRAWN_LEVEL_SIZE,
    // Left to their defaults, these follow the drawing, and one stroke could change them.
    patternSize: 3,
    symmetry: 8,
    walkable: paints.filter(({ walkable }) => walkable).map(({ name }) => name),
    tiles: Object.fromEntries(paints.map(({ name, letter, colour }) => [name, { glyph: letter, colour }])),
  });
  return { "drawing.toml": recipe, "drawing.txt": `${drawing.rows.join("\n")}\n` };
}

/** A box as an option writes it. An axis that is left out stands for all of it, so 3D needs all three. */
function area([low, high]: Box, axes: number): string {
  const ranges = low.map((from, axis) => (from === high[axis] ? `${from}` : `${from}..${high[axis]}`));
  return ranges.slice(0, axes).join(",");
}

/** The pins, with each run of one tile along a row as one. */
function pinOptions(pins: Rules["pins"], axes: number): string[] {
  const sorted = pins.toSorted(({ at: a }, { at: b }) => a[2] - b[2] || a[1] - b[1] || a[0] - b[0]);
  const runs: { box: Box; tile: string }[] = [];
  for (const { at, tile } of sorted) {
    const run = runs.at(-1);
    if (run?.tile === tile && String(run.box[1]) === String([at[0] - 1, at[1], at[2]])) {
      run.box[1] = at;
    } else {
      runs.push({ box: [at, at], tile });
    }
  }
  return runs.map(({ box, tile }) => `${area(box, axes)}=${tile}`);
}

/** The paths that are asked for in vain are added to `missing`. */
export async function compile(rules: Rules, files: FileSet, missing: Set<string>): Promise<Generator> {
  const { source: chosen, controls, pins, weights, base, axes = 2 } = rules;
  let source: Source;
  const own: Record<string, string> = {};
  if (chosen.kind === "drawing") {
    source = "drawing.toml";
    Object.assign(own, await filesOfDrawing(chosen.drawing));
  } else {
    source = chosen.kind === "dataset" ? chosen.name : chosen.paths.map(normalise);
  }
  // The page turns off the controls of the options that are typed.
  const extra = await readRecipe(rules.extra);
  const options: Options = { ...controls, ...extra, files: own };
  const addTo = (key: "pin" | "weight", entries: string[]) => {
    if (entries.length > 0) {
      options[key] = [...((extra[key] ?? []) as string[]), ...entries];
    }
  };
  addTo("pin", pinOptions(pins, axes));
  addTo(
    "weight",
    weights.map(({ tile, factor }) => `${tile}=${factor}`),
  );
  if (base !== undefined) {
    own[BASE_LEVEL] = JSON.stringify(base.level);
    Object.assign(options, { from: BASE_LEVEL, redo: area(base.area, axes), change: undefined });
  }
  return open(source, options, readerOf(files, missing));
}
