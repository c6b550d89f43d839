// The package's public names.

export type { Batch, BatchOptions, Winner } from "./batch.js";
export { type ErrorKind, WavemillError } from "./errors.js";
export type { FileReader } from "./files.js";
export { datasets, formats, rate, readRecipe, writeRecipe } from "./functions.js";
export { type Generator, open } from "./generator.js";
export type { Job } from "./job.js";
export type { Level } from "./level.js";
export type * from "./options.js";
export { init, type Wasm } from "./runtime.js";
export type * from "./types.js";
