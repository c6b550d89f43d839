// A sample that is given as rows of tiles, or layers of rows.

import { inputError } from "./errors.js";

/** The core reads a file of this kind without guessing anything. */
export const ARRAY_FILE = "sample.array";

export function isArraySample(source: unknown): source is unknown[][] {
  return Array.isArray(source) && Array.isArray(source[0]);
}

/** The content of its file. */
export function packArray(sample: unknown[][]): string {
  const layers = (Array.isArray(sample[0]?.[0]) ? sample : [sample]) as unknown[][][];
  const height = layers[0]?.length;
  const width = layers[0]?.[0]?.length;
  const names = new Map<string, number>();
  const cells: number[] = [];
  for (const [z, rows] of layers.entries()) {
    if (!Array.isArray(rows) || rows.length !== height) {
      throw inputError(
        `layer ${z} of the sample does not have ${height} rows`,
        "give every layer as many as the first",
      );
    }
    for (const [y, row] of rows.entries()) {
      if (!Array.isArray(row) || row.length !== width) {
        throw inputError(`row ${y} of the sample does not have ${width} cells`, "give every row as many as the first");
      }
      for (const [x, tile] of row.entries()) {
        if (typeof tile !== "string" && !Number.isFinite(tile)) {
          throw inputError(`the sample has no tile at ${x},${y}`, "give each cell a number or a name");
        }
        const number = names.get(String(tile)) ?? names.size;
        names.set(String(tile), number);
        cells.push(number);
      }
    }
  }
  return JSON.stringify({ names: [...names.keys()], size: [width, height, layers.length], cells });
}
