import { type Batch, type BatchOptions, runBatch } from "./batch.js";
import { inputError } from "./errors.js";
import { type FileReader, guarded, inMemory } from "./files.js";
import * as wasm from "./generated/wavemill.js";
import { Handle, toPicture } from "./handle.js";
import { Job } from "./job.js";
import { checkObject, toJson } from "./json.js";
import { type Details, Level } from "./level.js";
import { toSeed } from "./numbers.js";
import type { Options, Pins, Source } from "./options.js";
import { host, init } from "./runtime.js";
import { resolveSource } from "./source.js";
import type { CellLayout, Description, Explanation, Picture, Seed } from "./types.js";

/**
 * Reads a source and compiles its rules. A path leads to `options.files`, and then to `reader`, which under Node is
 * the disk.
 */
export async function open(source: Source, options: Options = {}, reader: FileReader = host.disk): Promise<Generator> {
  checkObject("the options", options, '{ size: "40x20" }');
  if ("seed" in options) {
    throw inputError("`seed` is no option", "give it to generate(seed)");
  }
  const { files = {}, ...keywords } = options;
  const resolved = resolveSource(source);
  const allFiles = inMemory(resolved.files ?? {}, inMemory(files, guarded(reader)));
  const optionsJson = toJson(keywords);
  await init();
  return new Generator(
    new Handle(new wasm.Generator(resolved.paths, resolved.recipe, optionsJson, allFiles), allFiles),
  );
}

/** Rules that are compiled once, and then turn seeds into levels. */
export class Generator {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** Its tiles, its size and its settings. */
  get description(): Description {
    return this.#handle.description;
  }

  /** The seed's level, which is the same on every machine. Throws a `WavemillError` if it has none. */
  generate(seed: Seed = 0, pins?: Pins): Level {
    const checked = toSeed(seed);
    return this.#handle.run(checked, pins, (job) => Level.of(this.#handle, checked, job));
  }

  /** The same job, to be spread over a game's frames or to be watched. */
  start(seed: Seed = 0, pins?: Pins): Job {
    return new Job(this.#handle, toSeed(seed), pins);
  }

  /** Runs many seeds, and keeps the best levels. */
  batch(options: BatchOptions): Batch {
    return runBatch(this.#handle, options);
  }

  /** Why the seed meets a contradiction, if it does. */
  explain(seed: Seed = 0): Explanation {
    const explanation = this.#handle.generator.explain(toSeed(seed));
    return { ...explanation, picture: explanation.picture && toPicture(explanation.picture) };
  }

  /** What is probably not meant in the source or the options. */
  warnings(): string[] {
    return this.#handle.generator.warnings();
  }

  /** The samples that its rules come from, if any. */
  samples(): Level[] {
    const samples: [number[], Details][] = this.#handle.generator.samples();
    return samples.map(([tiles, details]) => new Level(this.#handle, 0n, tiles, details));
  }

  /** A picture of each tile. */
  tilePictures(): Picture[] {
    return this.#handle.generator.drawTiles().map(toPicture);
  }

  /** Where each cell lies in the pictures of its jobs. */
  layout(): CellLayout {
    const generator = this.#handle.generator;
    return { ...generator.layout(), cells: generator.cells() };
  }

  /** The source and the options as a recipe file. */
  recipe(): string {
    return this.#handle.generator.recipe();
  }

  /** The same as shell words, to follow `wavemill generate`. Undefined if only a recipe file can say it. */
  commandArguments(): string | undefined {
    return this.#handle.generator.commandArguments();
  }

  /** The files that it has read, by their paths. */
  files(): Map<string, Uint8Array<ArrayBuffer>> {
    return new Map(this.#handle.generator.files());
  }

  /** Frees its memory now, without waiting for the garbage collector. Its levels keep their tiles and markers. */
  free(): void {
    this.#handle.free();
  }
}
